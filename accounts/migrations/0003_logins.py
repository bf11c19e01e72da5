from django.conf import settings
from django.db import migrations, models
from django.utils import timezone

ROLES = [("owner", "Owner"), ("borrower", "Borrower"), ("former_owner", "Former Owner"), ("former_borrower", "Former Borrower")]
WAYS = [("nickname", "Nickname"), ("password", "Password"), ("link", "Link"), ("claim", "Claim")]


class Migration(migrations.Migration):
    dependencies = [("accounts", "0002_tokens_and_bots")]

    operations = [
        migrations.CreateModel(
            "Login",
            [
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("phone", models.CharField(max_length=32)),
                ("user", models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="logins")),
                ("role", models.CharField(max_length=15, choices=ROLES)),
                ("came_by", models.CharField(max_length=8, choices=WAYS, blank=True)),
                ("session_key", models.CharField(max_length=40, null=True, blank=True, unique=True)),
                ("has_arrived", models.BooleanField(default=True)),
                ("on_trial_until", models.DateTimeField(null=True)),
                ("proof", models.CharField(max_length=64)),
                ("device", models.CharField(max_length=20, blank=True)),
                ("in_wechat", models.BooleanField(default=False)),
                ("since", models.DateTimeField(default=timezone.now)),
                ("used_at", models.DateTimeField(default=timezone.now)),
            ],
            {
                "ordering": ["-used_at", "-id"],
                "constraints": [models.UniqueConstraint("phone", "user", name="one_login_a_person")],
            },
        ),
    ]
