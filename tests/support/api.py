"""Programs that use the API, through Django's test client."""

import json
import secrets

from django.test import Client

from accounts import tokens

from . import scenes


class Program:
    def __init__(self, user, scope="read"):
        self.user, self.secret = user, tokens.issue(user, secrets.token_hex(4), scope)
        self.client = Client(headers={"Authorization": f"Bearer {self.secret}"})

    def get(self, path, **query):
        return self.client.get(f"/api/v1/{path}", query)

    def post(self, path, **body):
        return self.client.post(f"/api/v1/{path}", body, content_type="application/json")

    def read(self, path, **query):
        return succeeded(self.get(path, **query))

    def do(self, path, **body):
        return succeeded(self.post(path, **body))

    def records(self, **query):
        return [json.loads(line) for line in self.get("me/records", **query).getvalue().splitlines()]


def bot(name, owner=None):
    return Program(tokens.create_bot(owner or scenes.register(f"{name}的主人"[:12]), name), "play")


def succeeded(response):
    assert response.status_code < 300, response.content
    return response.json() if response.content else None


def error_of(response):
    """Its status and its code, once its shape has been checked."""
    error = response.json()
    assert error.keys() == {"code", "message", "facts"}, error
    assert error["message"]
    assert ("Retry-After" in response.headers) == (response.status_code in (429, 503))
    return response.status_code, error["code"]
