import django.db.models.deletion
import django.utils.timezone
import games.models.match
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('games', '0003_table_preferences'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Club',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.CharField(default=games.models.match.unguessable_key, max_length=24, unique=True)),
                ('former_keys', models.JSONField(default=list)),
                ('name', models.CharField(max_length=30, verbose_name='name')),
                ('notice', models.TextField(blank=True, max_length=500, verbose_name='notice')),
                ('time_zone', models.CharField(max_length=64, verbose_name='time zone')),
                ('on_approval', models.BooleanField(default=False, verbose_name='joining needs approval')),
                ('revision', models.PositiveBigIntegerField(default=0)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, verbose_name='created')),
            ],
            options={
                'verbose_name': 'club',
                'verbose_name_plural': 'clubs',
            },
        ),
        migrations.AddField(
            model_name='visitor',
            name='in_line_since',
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name='room',
            name='club',
            field=models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='rooms', to='games.club', verbose_name='club'),
        ),
        migrations.CreateModel(
            name='ClubResult',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('evening', models.DateField()),
                ('side', models.PositiveSmallIntegerField()),
                ('place', models.PositiveSmallIntegerField()),
                ('decided', models.BooleanField()),
                ('total', models.IntegerField()),
                ('xi', models.CharField(blank=True, max_length=3)),
                ('xi_deal', models.PositiveSmallIntegerField(null=True)),
                ('club', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='results', to='games.club')),
                ('match', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='club_results', to='games.match')),
            ],
        ),
        migrations.CreateModel(
            name='Member',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=72, verbose_name='name')),
                ('named_by_steward', models.BooleanField(default=False)),
                ('status', models.CharField(choices=[('asking', 'Waiting for approval'), ('declined', 'Declined'), ('in', 'Member'), ('left', 'Has left'), ('removed', 'Removed')], max_length=8, verbose_name='status')),
                ('is_steward', models.BooleanField(default=False, verbose_name='steward')),
                ('joined_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('seen_at', models.DateTimeField(null=True)),
                ('club', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='members', to='games.club')),
                ('user', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL, verbose_name='user')),
            ],
            options={
                'verbose_name': 'member',
                'verbose_name_plural': 'members',
                'ordering': ['id'],
            },
        ),
        migrations.CreateModel(
            name='ClubStanding',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('period', models.CharField(max_length=20)),
                ('matches', models.PositiveIntegerField(default=0)),
                ('wins', models.PositiveIntegerField(default=0)),
                ('total', models.BigIntegerField(default=0)),
                ('biggest_xi', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='games.clubresult')),
                ('member', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='games.member')),
            ],
        ),
        migrations.AddField(
            model_name='clubresult',
            name='member',
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='results', to='games.member'),
        ),
        migrations.CreateModel(
            name='ClubPairing',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('period', models.CharField(max_length=20)),
                ('matches', models.PositiveIntegerField(default=0)),
                ('wins', models.PositiveIntegerField(default=0)),
                ('as_partners', models.BooleanField()),
                ('losses', models.PositiveIntegerField(default=0)),
                ('member', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='games.member')),
                ('other', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='games.member')),
            ],
        ),
        migrations.CreateModel(
            name='NameClaim',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('code', models.CharField(max_length=4)),
                ('status', models.CharField(choices=[('open', 'Open'), ('refused', 'Refused'), ('confirmed', 'Confirmed'), ('used', 'Used')], default='open', max_length=9)),
                ('steward_name', models.CharField(blank=True, max_length=72)),
                ('changed_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('member', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='claims', to='games.member')),
            ],
        ),
        migrations.CreateModel(
            name='RuleSet',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(blank=True, max_length=16, verbose_name='name')),
                ('options', models.JSONField(verbose_name='rules')),
                ('retired', models.BooleanField(default=False)),
                ('club', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='rule_sets', to='games.club')),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.AddField(
            model_name='room',
            name='rule_set',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='games.ruleset'),
        ),
        migrations.AddIndex(
            model_name='room',
            index=models.Index(fields=['club', 'status'], name='room_of_club'),
        ),
        migrations.AddConstraint(
            model_name='member',
            constraint=models.UniqueConstraint(models.F('club'), models.F('user'), name='one_membership_a_person'),
        ),
        migrations.AddConstraint(
            model_name='clubstanding',
            constraint=models.UniqueConstraint(models.F('member'), models.F('period'), name='one_standing_a_period'),
        ),
        migrations.AddIndex(
            model_name='clubresult',
            index=models.Index(fields=['club', '-evening', '-match'], name='club_result_latest'),
        ),
        migrations.AddIndex(
            model_name='clubresult',
            index=models.Index(fields=['member', '-evening', '-match'], name='member_result_latest'),
        ),
        migrations.AddConstraint(
            model_name='clubresult',
            constraint=models.UniqueConstraint(models.F('match'), models.F('member'), name='one_club_result_a_member'),
        ),
        migrations.AddIndex(
            model_name='clubpairing',
            index=models.Index(fields=['member', 'period', 'as_partners', '-wins', 'matches'], name='best_partner'),
        ),
        migrations.AddConstraint(
            model_name='clubpairing',
            constraint=models.UniqueConstraint(models.F('member'), models.F('period'), models.F('as_partners'), models.F('other'), name='one_pairing_a_period'),
        ),
    ]
