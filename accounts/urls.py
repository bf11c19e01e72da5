from django.urls import path

from . import phone_views, programs, views

urlpatterns = [
    path("login/", views.LoginView.as_view(), name="login"),
    path("logout/", phone_views.log_out, name="logout"),
    path("phones/", phone_views.my_phones, name="phones"),
    path("switch/", phone_views.switch, name="switch"),
    path("hand-back/", phone_views.hand_back, name="hand_back"),
    path("merge/", phone_views.merge, name="merge"),
    path("signup/", views.signup, name="signup"),
    path("profile/", views.profile, name="profile"),
    path("programs/", programs.programs, name="programs"),
    path("recover/<str:token>/", views.recover, name="recover"),
    path("export/", views.export, name="export_account"),
    path("delete/", views.delete, name="delete_account"),
    path("password/", views.PasswordChangeView.as_view(), name="password_change"),
    path("password/forgot/", views.PasswordResetView.as_view(), name="password_reset"),
    path(
        "password/<uidb64>/<token>/", views.PasswordResetConfirmView.as_view(), name="password_reset_confirm"
    ),
]
