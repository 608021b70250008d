"""Answers as ContentDB's API does, for the few requests that `deps` makes. Its pages hold two packages each."""

import io
import json
import threading
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Package:
    author: str
    name: str
    provides: list[str]
    releases: dict[int, tuple[bytes, tuple[int, ...]]] = field(default_factory=dict)


def zipped(files: Mapping[str, str | bytes]) -> bytes:
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return data.getvalue()


class Handler(BaseHTTPRequestHandler):
    server: "ContentDb"

    def do_GET(self) -> None:
        self.server.requests.append(self.path)
        address = urlsplit(self.path)
        parts = address.path.strip("/").split("/")
        if parts[0] == "packages":
            return self.answer(302, b"", Location=f"/uploads/{parts[4]}.zip")
        if parts[0] == "uploads":
            number = int(parts[1].removesuffix(".zip"))
            return self.answer(
                200, next(p.releases[number][0] for p in self.server.packages if number in p.releases)
            )
        listing = {"dependencies": self.server.dependencies, "packages": self.server.latest}[parts[1]]
        self.answer(200, json.dumps(listing(dict(parse_qsl(address.query)))).encode())

    def answer(self, status: int, body: bytes, **headers: str) -> None:
        self.send_response(status)
        for name, value in {"Content-Length": str(len(body)), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        pass


class ContentDb(ThreadingHTTPServer):
    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.address = f"http://127.0.0.1:{self.server_port}"
        self.packages: list[Package] = []
        self.requests: list[str] = []
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def release(
        self, title: str, files: Mapping[str, str | bytes], provides: str = "", needs: tuple[int, ...] = ()
    ) -> None:
        author, name = title.split("/")
        if not any((package.author, package.name) == (author, name) for package in self.packages):
            self.packages.append(Package(author, name, (provides or name).split()))
        [package] = (package for package in self.packages if (package.author, package.name) == (author, name))
        number = 1 + sum(len(other.releases) for other in self.packages)
        package.releases[number] = zipped({f"{name}/{file}": text for file, text in files.items()}), needs

    def dependencies(self, query: dict[str, str]) -> Any:
        page, count = int(query["page"]), (len(self.packages) + 1) // 2
        items = [
            {"type": "mod", "author": p.author, "name": p.name, "provides": p.provides, "depends": []}
            for number, p in enumerate(self.packages)
            if number // 2 == page - 1
        ]
        return {"page": page, "per_page": 2, "page_count": count, "total": len(self.packages), "items": items}

    def latest(self, query: dict[str, str]) -> Any:
        engine = tuple(map(int, query["engine_version"].split(".")[:2]))
        fitting = [(p, [n for n, (_, needs) in p.releases.items() if needs <= engine]) for p in self.packages]
        return [
            {"author": p.author, "name": p.name, "type": "mod", "release": max(numbers)}
            for p, numbers in fitting
            if p.author == query["author"] and numbers
        ]
