from django.urls import include, path, re_path

from games.rooms.access import ROOM

from .views import (
    appointments,
    calls,
    claiming,
    figures,
    home,
    joining,
    members,
    rulings,
    seasons,
    stewarding,
)

_OF_A_CLUB = [
    path("", home.club_page, name="club"),
    path("live/", home.live, name="club_live"),
    path("play/", home.play, name="club_play"),
    re_path(r"^t/(?P<number>[0-9]{6})/$", calls.seat, name="club_seat"),
    path("hear-calls/", calls.hear_calls, name="club_hear_calls"),
    path("times/new/", appointments.propose, name="club_new_time"),
    path("times/<int:appointment_id>/", appointments.page, name="club_time"),
    path("times/<int:appointment_id>/answer/", appointments.answer, name="club_time_answer"),
    path("times/<int:appointment_id>/seat/", appointments.seat, name="club_time_seat"),
    path("times/<int:appointment_id>/dtz.ics", appointments.calendar, name="club_calendar"),
    path("leave/", joining.leave, name="club_leave"),
    path("me/", claiming.claim_page, name="club_claim"),
    path("members/", members.member_list, name="club_members"),
    path("members/<int:member_id>/", members.member_page, name="club_member"),
    path("members/<int:member_id>/manage/", members.manage_member, name="club_manage"),
    path("members/<int:member_id>/year/", seasons.year_page, name="club_year"),
    path("members/<int:member_id>/year/picture/", seasons.year_picture, name="club_year_picture"),
    path("matches/<slug:match_key>/", rulings.ruling_page, name="club_ruling"),
    path("matches/", figures.matches, name="club_matches"),
    path("picture/", figures.picture, name="club_picture"),
    path("answer/", stewarding.answer, name="club_answer"),
    path("settings/", stewarding.settings, name="club_settings"),
    path("link/", stewarding.replace_link, name="club_link"),
    path("rules/new/", stewarding.rule_set_page, name="club_new_rules"),
    path("rules/<int:rule_set_id>/", stewarding.rule_set_page, name="club_rules"),
]
urlpatterns = [
    path("c/<slug:key>/", include(_OF_A_CLUB)),
    path("clubs/new/", joining.new_club, name="new_club"),
    path("clubs/other-phone/", claiming.answer_other_phone, name="other_phone"),
    path("news/", calls.poll_news, name="news"),
    path("news/call/", calls.my_call, name="my_call"),
    re_path(ROOM + "members/$", calls.whom_to_call, name="whom_to_call"),
    re_path(ROOM + "second-table/$", calls.second_table, name="second_table"),
    path("accounts/lend/", claiming.lend, name="lend"),
    re_path(ROOM + "club/$", home.from_table, name="club_of_room"),
]
