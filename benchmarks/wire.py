"""A WebSocket client that does as little as it can, because it shares the machine with what it measures."""

import asyncio
import struct
import zlib
from collections.abc import Callable


class Wire(asyncio.Protocol):
    bytes_received = 0
    """By all wires together, after their handshakes."""

    def __init__(self, request: bytes, on_text: Callable[[str], None]) -> None:
        self._request, self._on_text = request, on_text
        self._buffer = b""
        self._inflate = zlib.decompressobj(-15).decompress
        self._opened: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self.is_open = self._compresses = False

    @classmethod
    async def open(cls, port: int, path: str, cookie: str, on_text: Callable[[str], None]) -> "Wire":
        """Offers compression, and uses it both ways, as a browser does. Raises OSError."""
        request = (
            f"GET {path} HTTP/1.1\r\nHost: 127.0.0.1:{port}\r\nOrigin: http://127.0.0.1:{port}\r\n"
            f"Cookie: {cookie}\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
            f"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: {'A' * 22}==\r\n"
            "Sec-WebSocket-Extensions: permessage-deflate; client_max_window_bits\r\n\r\n"
        )
        _transport, wire = await asyncio.get_running_loop().create_connection(
            lambda: cls(request.encode(), on_text), "127.0.0.1", port
        )
        try:
            await wire._opened
        except asyncio.CancelledError:
            wire.transport.abort()
            raise
        return wire

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        assert isinstance(transport, asyncio.Transport)
        self.transport = transport
        transport.write(self._request)

    def connection_lost(self, error: Exception | None) -> None:
        self.is_open = False
        if not self._opened.done():
            self._opened.set_exception(ConnectionError("no upgrade"))

    def send(self, text: str, opcode: int = 1) -> None:
        data = text.encode("latin-1" if opcode != 1 else "utf-8")
        if opcode == 1 and self._compresses:
            deflate = zlib.compressobj(1, zlib.DEFLATED, -9, 1)
            data, opcode = (deflate.compress(data) + deflate.flush(zlib.Z_SYNC_FLUSH))[:-4], opcode | 0x40
        size = bytes([0x80 | len(data)]) if len(data) < 126 else struct.pack("!BH", 0x80 | 126, len(data))
        if self.is_open:
            # A mask of zeros leaves the payload as it is.
            self.transport.write(bytes([0x80 | opcode]) + size + b"\0\0\0\0" + data)

    def data_received(self, data: bytes) -> None:
        self._buffer += data
        if self.is_open:
            Wire.bytes_received += len(data)
        elif b"\r\n\r\n" not in self._buffer or self._opened.done():
            return
        else:
            head, self._buffer = self._buffer.split(b"\r\n\r\n", 1)
            if b" 101 " not in head[:16]:
                self.transport.close()
                return
            self.is_open, self._compresses = True, b"permessage-deflate" in head
            self._opened.set_result(None)
        # Later, so that whoever opened the wire holds it by the time that its first frame is handled.
        asyncio.get_running_loop().call_soon(self._read_frames)

    def _read_frames(self) -> None:
        while len(buffer := self._buffer) >= 2:
            size = buffer[1] & 0x7F
            start = 2 if size < 126 else 4 if size == 126 else 10
            end = start + (size if size < 126 else int.from_bytes(buffer[2:start]))
            if len(buffer) < max(start, end):
                return
            payload, self._buffer, opcode = buffer[start:end], buffer[end:], buffer[0] & 0x0F
            if opcode == 9:
                self.send(payload.decode("latin-1"), opcode=10)
            elif opcode == 1:
                self._on_text(
                    (self._inflate(payload + b"\0\0\xff\xff") if buffer[0] & 0x40 else payload).decode()
                )
