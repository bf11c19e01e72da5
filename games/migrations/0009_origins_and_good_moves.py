from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('games', '0008_coach'),
    ]

    operations = [
        migrations.AddField(
            model_name='match',
            name='origin',
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name='review',
            name='good_moves',
            field=models.JSONField(default=list),
        ),
    ]
