import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('games', '0004_clubs'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name='competition',
            name='club',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='competitions', to='games.club'),
        ),
        migrations.AddField(
            model_name='competition',
            name='deputy',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL, verbose_name='deputy'),
        ),
        migrations.AddField(
            model_name='competition',
            name='is_put_off',
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name='competition',
            name='listed',
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name='competition',
            name='starts_at',
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name='competition',
            name='swiss',
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name='entrant',
            name='absent',
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name='entrant',
            name='asking',
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name='entrant',
            name='joined_after',
            field=models.PositiveSmallIntegerField(default=0),
        ),
        migrations.AddField(
            model_name='match',
            name='decided',
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name='match',
            name='lapsed',
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name='match',
            name='stopped_since',
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name='player',
            name='absence',
            field=models.CharField(blank=True, choices=[('left', 'left the match'), ('away', 'was away for too long'), ('gone', 'left, or was away for too long'), ('no_show', 'never came to the table')], max_length=8),
        ),
        migrations.AddField(
            model_name='player',
            name='by_bot',
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name='result',
            name='absence',
            field=models.CharField(blank=True, choices=[('left', 'left the match'), ('away', 'was away for too long'), ('gone', 'left, or was away for too long'), ('no_show', 'never came to the table')], max_length=8, verbose_name='absence'),
        ),
        migrations.AddField(
            model_name='result',
            name='by_bot',
            field=models.BooleanField(default=False, verbose_name='mostly played by a bot'),
        ),
        migrations.AddField(
            model_name='result',
            name='rating_rule',
            field=models.CharField(choices=[('by_place', 'By Place'), ('no_gain', 'No Gain'), ('spared', 'Spared')], default='by_place', max_length=8),
        ),
        migrations.AddField(
            model_name='room',
            name='knocking',
            field=models.CharField(blank=True, default='', max_length=72),
        ),
        migrations.AddField(
            model_name='seat',
            name='abandoned_at',
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name='seat',
            name='awaited',
            field=models.BooleanField(default=False),
        ),
        migrations.AlterField(
            model_name='competition',
            name='status',
            field=models.CharField(choices=[('entering', 'Open for entries'), ('playing', 'In play'), ('resting', 'Between rounds'), ('finished', 'Finished'), ('cancelled', 'Cancelled')], default='entering', max_length=9, verbose_name='status'),
        ),
        migrations.AddIndex(
            model_name='competition',
            index=models.Index(condition=models.Q(('listed', True)), fields=['status', '-id'], name='competition_listed'),
        ),
    ]
