"""A place for outside copies, by its address: a folder, WebDAV or S3. docs/backup.md has the forms."""

import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self
from urllib.parse import quote, unquote

from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _

from dtz_site import Trouble

if TYPE_CHECKING:
    from opendal import Operator

LONGEST_ADDRESS = 1000
_ANSWER_SECONDS, _TRANSFER_SECONDS = 20, 900
_LONGEST_DETAIL = 400
# Not `urlsplit`: an account may be a mail address, and a secret may hold any of / ? # @ as it was issued.
_ADDRESS = re.compile(
    r"(?P<scheme>https?|s3|s3\+http)://(?:(?P<account>[^:/]+):(?P<secret>.*)@)?"
    r"(?P<host>[\w.-]+(?::\d{1,5})?|\[[\da-f:]+\](?::\d{1,5})?)(?P<path>/[^?#]*)?(?:\?region=(?P<region>[\w-]+))?",
    re.IGNORECASE,
)
# OSS and COS name the region in the host, and refuse a bucket that is not named there too.
_CLOUD_HOST = re.compile(
    r"(?:(?P<bucket>[^.]{3,})\.)?(?P<endpoint>(?:s3\.)?(?P<oss>oss-[a-z0-9-]+?)(?:-internal)?\.aliyuncs\.com"
    r"|cos\.(?P<cos>[a-z0-9-]+)\.myqcloud\.com)"
)
_NO_ADDRESS = _(
    "That is not a storage address. It should look like https://dav.jianguoyun.com/dav/dtz, "
    "https://BUCKET.oss-cn-hangzhou.aliyuncs.com, s3://HOST/BUCKET or /mnt/disk/dtz."
)
_REFUSED = _("{place} refuses this account. Check the account and its secret, and that it may write there.")
_MISSING = _("{place} does not exist. Check the address, and the name of the bucket or folder.")
_FULL = _("{place} is full. Free some space there.")
_UNREACHABLE = _("{place} can't be reached, or does not answer as a storage does. Check the address.")
_UNWRITABLE = _(
    "The folder {place} can't be used. Check that its disk is there, and that dtz may write in it."
)


@dataclass(frozen=True)
class Storage:
    service: str
    place: str
    """The address without the account and its secret, so that it can be shown."""
    options: dict[str, str]
    account: str = ""
    secret: str = field(default="", repr=False)

    @classmethod
    def at(cls, address: str) -> Self:
        if len(address) > LONGEST_ADDRESS or not address.isprintable():
            raise Trouble(_NO_ADDRESS)
        if (folder := address.removeprefix("file://")).startswith("/"):
            return cls("fs", folder, {"root": folder})
        if not (parts := _ADDRESS.fullmatch(address)):
            raise Trouble(_NO_ADDRESS)
        scheme, host, path = parts["scheme"].lower(), parts["host"].lower(), unquote(parts["path"] or "/")
        place = f"{scheme}://{address[parts.start('host') :]}"
        account, secret = unquote(parts["account"] or ""), unquote(parts["secret"] or "")
        if scheme.startswith("s3") or _CLOUD_HOST.fullmatch(host):
            return cls("s3", place, _s3_options(scheme, host, path, parts["region"]), account, secret)
        if host == "dav.jianguoyun.com" and path.strip("/") in ("", "dav"):
            raise Trouble(_("坚果云 needs a folder at the end, as in https://dav.jianguoyun.com/dav/dtz"))
        return cls("webdav", place, {"endpoint": f"{scheme}://{host}", "root": path}, account, secret)

    @property
    def folder(self) -> Path | None:
        return Path(self.place) if self.service == "fs" else None

    @property
    def address(self) -> str:
        if self.folder or not self.account:
            return self.place
        return self.place.replace("://", f"://{quote(self.account, '')}:{quote(self.secret, '')}@", 1)

    def names(self) -> list[str]:
        with self._explaining_faults():
            return [entry.path for entry in self._operator.list("/")]

    def read(self, name: str) -> bytes:
        with self._explaining_faults():
            return bytes(self._operator.read(name))

    def put(self, name: str, content: bytes) -> None:
        """And reads it back."""
        with self._explaining_faults():
            self._operator.write(name, content)
        if self.read(name) != content:
            self.delete(name)
            raise Trouble(
                format_lazy(_("{place} gave back something else than it was sent."), place=self.place)
            )

    def delete(self, name: str) -> None:
        with self._explaining_faults():
            self._operator.delete(name)

    def try_out(self) -> list[str]:
        """All that keeping copies there will need. Returns the names that it holds."""
        self.put(name := f"dtz-trial-{secrets.token_hex(4)}", secrets.token_bytes(64))
        try:
            if name not in (names := self.names()):
                raise Trouble(format_lazy(_UNREACHABLE, place=self.place))
            return names
        finally:
            self.delete(name)

    @cached_property
    def _operator(self) -> "Operator":
        # Here, so that a serving process never loads it.
        import opendal

        names = {"s3": ("access_key_id", "secret_access_key"), "webdav": ("username", "password")}
        credentials = dict(zip(names.get(self.service, ()), (self.account, self.secret), strict=False))
        operator = opendal.Operator(self.service, **self.options, **(credentials if self.account else {}))
        return operator.layer(opendal.layers.TimeoutLayer(_ANSWER_SECONDS, _TRANSFER_SECONDS))

    @contextmanager
    def _explaining_faults(self) -> Iterator[None]:
        if self.service == "s3" and not (self.account and self.secret):
            raise Trouble(format_lazy(_REFUSED, place=self.place))
        try:
            yield
        # OpenDAL's exceptions share no other base.
        except Exception as fault:
            said = f"{type(fault).__name__}: {' '.join(str(fault).partition('Backtrace')[0].split())}"
            for hidden in filter(None, (self.secret, quote(self.secret, ""))):
                said = said.replace(hidden, "…")
            raise Trouble(format_lazy(self._cause(said), place=self.place), said[:_LONGEST_DETAIL]) from None

    def _cause(self, said: str) -> str:
        causes = {
            "status: 507|os error 28": _FULL,
            "status: 40[13]|InvalidAccessKeyId|SignatureDoesNotMatch": _REFUSED,
            "status: 40[49]|NoSuchBucket": _MISSING,
        }
        found = (words for sign, words in causes.items() if re.search(sign, said))
        return next(found, _UNWRITABLE if self.folder else _UNREACHABLE)  # type: ignore[return-value]


def _s3_options(scheme: str, host: str, path: str, region: str | None) -> dict[str, str]:
    cloud = _CLOUD_HOST.fullmatch(host)
    if cloud:
        host, path = cloud["endpoint"], f"{cloud['bucket'] or ''}{path}"
        region = region or cloud["oss"] or cloud["cos"]
    bucket, _slash, root = path.strip("/").partition("/")
    if not bucket:
        raise Trouble(_NO_ADDRESS)
    return {
        "endpoint": f"{'http' if scheme == 's3+http' else 'https'}://{host}",
        "bucket": bucket,
        "root": f"/{root}",
        "region": region or "us-east-1",
        "enable_virtual_host_style": "true" if cloud else "false",
        # Only the account in the address counts, and none that this machine may have.
        "disable_config_load": "true",
        "disable_ec2_metadata": "true",
    }
