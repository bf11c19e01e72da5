"""Encryption with a phrase, in the age format (c2sp.org/age), which `age --decrypt` opens too."""

import hmac
import os
from base64 import b64encode

import pyrage
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from cryptography.hazmat.primitives.kdf.scrypt import Scrypt

VERSION = b"age-encryption.org/v1"
# 128 MB. pyrage can't be told: it takes up to 1 GB on a fast core, which would kill a small server.
_WORK_FACTOR = 17
_CHUNK = 64 * 1024


class WrongPhrase(Exception):
    pass


class Damaged(Exception):
    pass


def encrypt(content: bytes, phrase: str) -> bytes:
    file_key, salt, nonce = os.urandom(16), os.urandom(16), os.urandom(16)
    wrapping_key = Scrypt(VERSION + b"/scrypt" + salt, 32, 1 << _WORK_FACTOR, 8, 1).derive(phrase.encode())
    wrapped = ChaCha20Poly1305(wrapping_key).encrypt(bytes(12), file_key, None)
    header = b"%s\n-> scrypt %s %d\n%s\n---" % (VERSION, _text(salt), _WORK_FACTOR, _text(wrapped))
    signature = hmac.digest(HKDF(SHA256(), 32, b"", b"header").derive(file_key), header, "sha256")
    cipher = ChaCha20Poly1305(HKDF(SHA256(), 32, nonce, b"payload").derive(file_key))
    starts = range(0, max(len(content), 1), _CHUNK)
    chunks = (
        cipher.encrypt(
            number.to_bytes(11) + bytes([start == starts[-1]]), content[start : start + _CHUNK], None
        )
        for number, start in enumerate(starts)
    )
    return b"".join([header, b" ", _text(signature), b"\n", nonce, *chunks])


def _text(content: bytes) -> bytes:
    return b64encode(content).rstrip(b"=")


def decrypt(encrypted: bytes, phrase: str) -> bytes:
    try:
        return bytes(pyrage.passphrase.decrypt(encrypted, phrase))
    except pyrage.DecryptError as error:
        raise WrongPhrase if str(error) == "Decryption failed" else Damaged from None
