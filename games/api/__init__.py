"""The JSON API, through the same front door as the pages. docs/api.md describes it."""
