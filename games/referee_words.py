"""The referee's wording. It runs without Django, and so without Django's translations."""

import locale
import os
from collections.abc import Mapping
from typing import Any, NamedTuple

from games.engine import CAUSES, REFUSALS


class Words(NamedTuple):
    comma: str
    colon: str
    labels: Mapping[str, str]
    options: Mapping[str, str]
    places: Mapping[str, str]
    causes: Mapping[str, str]
    refusals: Mapping[str, str]

    def error(self, error: dict[str, Any]) -> str:
        places = [text.format(error[key]) for key, text in self.places.items() if error.get(key) is not None]
        if error["code"] == "bad_record":
            parts = [self.causes[error["cause"]].format(**error["params"])]
        else:
            parts = [error["cards"], self.refusals[error["code"]]]
        return self.colon.join([self.comma.join(places), *parts] if places else parts)


ENGLISH = Words(
    comma=", ",
    colon=": ",
    labels={
        "three_decks": "Three decks",
        "four_decks": "Four decks",
        "happy_xi": "Happy Xi",
        "seat": "Seat {}",
        "deal": "Deal {}",
        "out": "(out: {})",
        "card_points": "Card points",
        "place_points": "Place points",
        "bonus": "Bonus",
        "score": "Score",
        "end_reward": "End reward",
        "total": "Total",
        "between_deals": "In progress, between deals.",
        "to_move": "In progress. To move: {}",
        "finished": "Finished. First place: {}",
        "dissolved": "Dissolved. Highest total: {}",
    },
    options={
        "players": "{} players",
        "cap": "cap {}",
        "max_deals": "deal limit {}",
        "end_reward": "end reward {}",
        "kickers": "no kickers",
        "must_beat": "must beat",
        "hidden_cards": "hidden cards",
        "jokers": "jokers",
        "tongzi_bonus": "tongzi bonus",
    },
    places={place: place + " {}" for place in ("line", "column", "deal", "move", "seat")},
    causes=CAUSES,
    refusals=REFUSALS,
)

CHINESE = Words(
    comma="，",
    colon="：",
    labels={
        "three_decks": "三副牌",
        "four_decks": "四副牌",
        "happy_xi": "快乐四喜",
        "seat": "座位 {}",
        "deal": "第 {} 局",
        "out": "（出完：{}）",
        "card_points": "牌面分",
        "place_points": "名次分",
        "bonus": "喜分",
        "score": "积分",
        "end_reward": "终局奖励",
        "total": "总分",
        "between_deals": "进行中，等待发牌。",
        "to_move": "进行中，轮到：{}",
        "finished": "已结束，第一名：{}",
        "dissolved": "已解散，总分最高：{}",
    },
    options={
        "players": "{} 人",
        "cap": "封顶分 {}",
        "max_deals": "最多 {} 局",
        "end_reward": "终局奖励 {}",
        "kickers": "不可带牌",
        "must_beat": "有牌必打",
        "hidden_cards": "暗牌",
        "jokers": "王筒子",
        "tongzi_bonus": "筒子有喜分",
    },
    places={
        "line": "第 {} 行",
        "column": "第 {} 列",
        "deal": "第 {} 局",
        "move": "第 {} 手",
        "seat": "座位 {}",
    },
    causes={
        "no_such_file": "找不到这个文件",
        "is_a_folder": "这是文件夹，不是文件",
        "unreadable": "无法读取文件：{reason}",
        "too_large": "文件超过 {megabytes} MB",
        "empty_file": "文件是空的",
        "bad_encoding": "文件不是 UTF-8、UTF-16 或 GBK 编码的文本（见第 {byte} 字节）",
        "bad_json": "{found} 附近不是有效的 JSON",
        "wide_punctuation": "JSON 要用英文标点，这里却是 {found}",
        "trailing_comma": "最后一项的后面多了一个逗号",
        "cut_short": "JSON 还没写完，文件就结束了",
        "too_deep": "JSON 嵌套太深",
        "repeated_key": "同一个对象里 {key} 出现了两次",
        "missing_key": "缺少 {field}",
        "not_an_object": "{field} 必须是 JSON 对象",
        "not_a_list": "{field} 必须是列表",
        "not_a_switch": "{field} 必须是 true 或 false",
        "out_of_range": "{field} 必须是 {low} 到 {high} 的整数，不能是 {found}",
        "not_in_tens": "{field} 必须是 10 的倍数",
        "unknown_format": "format 必须是 {expected}",
        "unknown_option": "rules 里没有 {key} 这个选项",
        "unknown_mode": "mode 必须是 {modes} 之一",
        "bad_names": "names 必须是 {players} 个名字的列表，每个座位一个",
        "too_many_deals": "牌谱有 {count} 局，最多只能有 {limit} 局",
        "cards_not_text": '牌要写成文本，例如 "5S 10H"',
        "unknown_card": "{word} 不是打筒子里的牌",
        "hand_count": "{players} 人要有 {players} 手牌，这里有 {count} 手",
        "hand_size": "这手牌有 {count} 张，应为 1 到 {limit} 张",
        "not_in_deck": "各家共有 {count} 张 {card}，整副牌里只有 {limit} 张",
        "deal_unfinished": "上一局还没打完",
        "match_over": "整场已经结束",
        "dissolved_after_end": "dissolved 为 true，但整场已经打完",
    },
    refusals={
        "no_deal_in_play": "这一局已经结束",
        "not_your_turn": "还没轮到这个座位",
        "not_in_hand": "手里没有这些牌",
        "not_a_shape": "这些牌不成牌型",
        "does_not_beat": "这些牌压不过桌上的牌",
        "must_lead": "首家必须出牌",
        "must_beat": "有牌必打，要得起就不能不要",
    },
)


def words_for_terminal(encoding: str | None) -> Words:
    """Chinese if the locale is, and the terminal can show it."""
    if not _locale_name().lower().startswith(("zh", "chinese")):
        return ENGLISH
    try:
        "".join(CHINESE.labels.values()).encode(encoding or "utf-8")
    except UnicodeEncodeError:
        return ENGLISH
    return CHINESE


def _locale_name() -> str:
    """In gettext's order. Windows sets none of the variables."""
    for variable in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        if name := os.environ.get(variable):
            return name
    return locale.setlocale(locale.LC_CTYPE)
