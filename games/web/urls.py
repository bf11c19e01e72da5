from typing import Any

from django.urls import include, path, re_path

from .pages import clips, fair_play, home_screen, preferences, rules
from .pages.clubs import claiming, club, figures, joining, lending, stewarding
from .pages.events import competition, competitions
from .pages.learning import lessons
from .pages.matches import history, match, players, playing_on, replay, review, upload
from .pages.rooms import inviting, lobby, panels, polling, room, room_setup
from .socket.consumer import RoomConsumer

_ROOM = r"^r/(?P<number>[0-9]{6})/"

urlpatterns = [
    path("", lobby.lobby, name="lobby"),
    path("history/", history.history, name="history"),
    path("history/export.csv", history.history_csv, name="history_csv"),
    path("history/upload/", upload.upload, name="upload"),
    path("matches/<slug:key>/", match.match_page, name="match"),
    path("matches/<slug:key>/record.json", match.record, name="record"),
    path("matches/<slug:key>/replay/", replay.replay, name="replay"),
    path("matches/<slug:key>/play-on/", playing_on.play_on, name="play_on"),
    path("matches/<slug:key>/review/", review.review, name="review"),
    path("matches/<slug:key>/picture/", match.picture, name="match_picture"),
    path("clubs/new/", joining.new_club, name="new_club"),
    path("accounts/lend/", lending.lend, name="lend"),
    path("clubs/other-phone/", claiming.answer_other_phone, name="other_phone"),
    path(
        "c/<slug:key>/",
        include(
            [
                path("", club.club_page, name="club"),
                path("live/", club.live, name="club_live"),
                path("play/", club.play, name="club_play"),
                path("leave/", joining.leave, name="club_leave"),
                path("me/", claiming.claim_page, name="club_claim"),
                path("members/", figures.members, name="club_members"),
                path("members/<int:member_id>/", figures.member_page, name="club_member"),
                path("members/<int:member_id>/manage/", stewarding.manage_member, name="club_manage"),
                path("matches/", figures.matches, name="club_matches"),
                path("picture/", figures.picture, name="club_picture"),
                path("answer/", stewarding.answer, name="club_answer"),
                path("settings/", stewarding.settings, name="club_settings"),
                path("link/", stewarding.replace_link, name="club_link"),
                path("rules/new/", stewarding.rule_set_page, name="club_new_rules"),
                path("rules/<int:rule_set_id>/", stewarding.rule_set_page, name="club_rules"),
                path("manifest.webmanifest", home_screen.club_manifest, name="club_manifest"),
            ]
        ),
    ),
    path("manifest.webmanifest", home_screen.site_manifest, name="manifest"),
    path("leaderboard/", players.leaderboard, name="leaderboard"),
    path("players/<int:user_id>/", players.player, name="player"),
    path("competitions/", competitions.my_competitions, name="competitions"),
    path("competitions/new/", competitions.new_competition, name="new_competition"),
    path("competitions/<slug:key>/", competition.competition_page, name="competition"),
    path("competitions/<slug:key>/standings.csv", competitions.standings_csv, name="standings_csv"),
    path("competitions/<slug:key>/screen/", competitions.big_screen, name="big_screen"),
    path("competitions/<slug:key>/manage/", competition.manage, name="manage_competition"),
    path("rules/", rules.rules, name="rules"),
    path("rules/card/", rules.card, name="rules_card"),
    path("learn/", lessons.course, name="learn"),
    path("learn/start-over/", lessons.start_over, name="learn_again"),
    path("learn/<slug:slug>/<int:step>/", lessons.step, name="lesson_step"),
    path("learn/<slug:slug>/<int:step>/act/", lessons.act, name="lesson_act"),
    path("fair-play/", fair_play.fair_play, name="fair_play"),
    path("preferences/", preferences.save_preferences, name="preferences"),
    path("voice/<slug:name>/", clips.clip, name="clip"),
    path("rooms/", lobby.room_list, name="room_list"),
    path("rooms/new/", room_setup.new_room, name="new_room"),
    path("rooms/meaning/", room_setup.meaning, name="room_meaning"),
    path("rooms/quick/", lobby.quick_join, name="quick_join"),
    path("rooms/practice/", lobby.practice, name="practice"),
    re_path(
        _ROOM,
        include(
            [
                path("", room.room, name="room"),
                path("poll/", polling.poll, name="poll"),
                path("act/", polling.act, name="act"),
                path("options/", room_setup.room_options, name="room_options"),
                path("invite/", inviting.invite_bot, name="invite_bot"),
                path("last-trick/", panels.last_trick, name="last_trick"),
                path("sheets/", panels.score_sheets, name="score_sheets"),
                path("next/", competition.after_arranged_match, name="after_arranged_match"),
                path("club/", club.from_table, name="club_of_room"),
                path("counter/", panels.card_counter, name="card_counter"),
            ]
        ),
    ),
]

_consumer: Any = RoomConsumer.as_asgi()
socket_patterns = [re_path(_ROOM + "socket/$", _consumer)]
