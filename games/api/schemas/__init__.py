"""What the API takes and gives. A docstring here is text of the OpenAPI document."""
