"""An HTTP or HTTPS server on a free loopback port, answering with a function."""

import json
import ssl
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote, urlsplit

HOST = "127.0.0.1"


class Request(NamedTuple):
    method: str
    target: str
    """As it was sent."""
    path: str
    query: dict
    headers: object
    body: bytes


class Reply(NamedTuple):
    body: object
    """Bytes, or data to send as JSON."""
    status: int = 200
    headers: dict = {}
    cut: bool = False
    """Hang up halfway through the body."""


def failure(status, message="failed", **headers):
    return Reply({"kind": "Status", "apiVersion": "v1", "code": status, "message": message}, status, headers)


def make_certificate(folder):
    """A self-signed certificate for loopback, and its key."""
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 -subj /CN=localhost"
    names = f"subjectAltName=IP:{HOST},DNS:localhost"
    files = ["-keyout", "tls.key", "-out", "tls.crt"]
    subprocess.run([*command.split(), "-addext", names, *files], cwd=folder, check=True, capture_output=True)
    return folder / "tls.crt", folder / "tls.key"


class Server(ThreadingHTTPServer):
    """`answer(request)` returns a Reply, data for a plain 200, or None to hang up."""

    request_queue_size = 128

    def __init__(self, answer, certificate=None, client_authority=None):
        super().__init__((HOST, 0), _Handler)
        self.answer, self.requests = answer, []
        self.url = f"{'https' if certificate else 'http'}://{HOST}:{self.server_port}"
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(*certificate)
            if client_authority:
                context.verify_mode = ssl.CERT_REQUIRED
                context.load_verify_locations(client_authority)
            self.socket = context.wrap_socket(self.socket, server_side=True, do_handshake_on_connect=False)
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    protocol_version, disable_nagle_algorithm = "HTTP/1.1", True

    def handle(self):
        try:
            super().handle()
        except OSError:  # The client hung up or refused the certificate.
            self.close_connection = True

    def respond(self):
        url, body = urlsplit(self.path), self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = Request(self.command, self.path, unquote(url.path), dict(parse_qsl(url.query)), self.headers, body)
        self.server.requests.append(request)
        reply = self.server.answer(request)
        if reply is None:
            self.close_connection = True
            return
        reply = reply if isinstance(reply, Reply) else Reply(reply)
        content = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
        usual = {"Content-Type": "application/json", "Content-Length": len(content), "Date": self.date_time_string()}
        self.send_response_only(reply.status)
        for name, value in (usual | reply.headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content[: len(content) // 2] if reply.cut else content)
        self.close_connection |= reply.cut

    do_GET = do_POST = do_PATCH = do_PUT = do_DELETE = do_CONNECT = respond  # noqa: N815
