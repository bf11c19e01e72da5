"""The site's settings, with their data in a folder that goes away."""

import atexit
import os
import shutil
import tempfile

_data_dir = tempfile.mkdtemp(prefix="dtz-tests-")
atexit.register(shutil.rmtree, _data_dir, ignore_errors=True)
os.environ["DTZ_DATA_DIR"] = _data_dir

from dtz_site.settings import *  # noqa: E402, F403
from dtz_site.settings import DATABASES  # noqa: E402

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# Or every test's client would first list all the static files.
WHITENOISE_AUTOREFRESH = True
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # A file, because threads lock an in-memory database differently.
    DATABASES["default"]["TEST"] = {"NAME": f"{_data_dir}/test.sqlite3"}
