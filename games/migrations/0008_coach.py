from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('games', '0007_beginner_level'),
    ]

    operations = [
        migrations.AddField(
            model_name='match',
            name='coached',
            field=models.BooleanField(default=False, verbose_name='coached'),
        ),
        migrations.AddField(
            model_name='match',
            name='undos',
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name='room',
            name='coach',
            field=models.CharField(blank=True, choices=[('quiet', 'Quiet'), ('advising', 'Advising')], default='', max_length=8),
        ),
    ]
