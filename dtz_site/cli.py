"""The `dtz` command. Anything that is not one of its own commands goes to Django."""

import gc
import os
import sys
from importlib import import_module
from pkgutil import resolve_name

from django.core.exceptions import ImproperlyConfigured

from . import VERSION, Trouble

COMMANDS = {
    "serve": ("dtz_site.serving:serve", "run the whole site in one process"),
    "web": ("dtz_site.serving:web", "serve pages and sockets, beside any number of others"),
    "worker": ("dtz_site.serving:worker", "run timeouts, bots and settlements, beside any number of others"),
    "doctor": ("dtz_site.health.doctor:main", "check the set-up, and say how to mend it"),
    "backup": ("dtz_site.backup.commands:backup", "copy everything into one file, while the site runs"),
    "restore": ("dtz_site.backup.commands:restore", "bring a backup back"),
    "referee": ("games.engine.command:main", "judge a match record"),
    "arena": ("games.arena.command:main", "play bots against each other"),
    "bot": ("games.remote.command:main", "play a function of your own on a site"),
}
# Those of Django's commands that write. `migrate` looks for itself.
_WRITERS = ("changepassword", "clearsessions", "createsuperuser", "flush", "loaddata", "rebuild_ratings")


def main() -> int:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "dtz_site.settings")
    # By default, a tenth of a start or a migration goes to collecting.
    gc.set_threshold(50_000)
    name, *arguments = sys.argv[1:] or ["--help"]
    if name in ("--version", "version"):
        print(f"dtz {VERSION}")
        return 0
    if name in ("-h", "--help"):
        print("usage: dtz COMMAND [options], or dtz --version\n")
        for command, (_function, purpose) in COMMANDS.items():
            print(f"  {command:10}{purpose}")
        print(
            "\nDjango's commands work too, such as createsuperuser and rebuild_ratings;\n"
            "`dtz help` lists them."
        )
        return 0
    try:
        if name in COMMANDS:
            return int(resolve_name(COMMANDS[name][0])(arguments))
        # Imported first, because Django would hide a bad setting behind "Unknown command".
        import_module(os.environ["DJANGO_SETTINGS_MODULE"])
        if name in _WRITERS:
            import_module("dtz_site.database").refuse_a_newer_database()
        import_module("django.core.management").execute_from_command_line(["dtz", name, *arguments])
    except ImproperlyConfigured as error:
        print(f"dtz: {error}", file=sys.stderr)
        return 2
    except Trouble as trouble:
        import_module("dtz_site.console").complain(trouble)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
