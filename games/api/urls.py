from django.urls import path, re_path
from django.views.generic import RedirectView

from . import reference
from .site import api

urlpatterns = [
    re_path(r"^(?:v1/docs)?$", RedirectView.as_view(pattern_name="api_reference"), name="api_signpost"),
    path("v1/", reference.reference, name="api_reference"),
    path("v1/openapi.json", reference.openapi, name="openapi"),
    path("v1/", api.urls),
]
