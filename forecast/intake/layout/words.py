"""What headings say, in the languages that the platforms export in."""

import re
from enum import IntEnum


class Rank(IntEnum):
    """How little a heading sounds like views. Up to PEOPLE, it counts an audience."""

    VIEWS = 0
    SOME_VIEWS = 1
    UNNAMED = 2
    PLAYS = 3
    IMPRESSIONS = 4
    PEOPLE = 5
    UNKNOWN = 6
    OTHER_COUNT = 7
    AMOUNT = 8
    RATE = 9
    NO_COUNT = 10


_VIEWS = (
    r"(page ?|video ?)?views?|vistas|visualizaciones|visualitzacions|visualiza..es|visualizzazioni|"
    r"(seiten|video)?aufrufe|vues|weergaven|wyświetlenia|zhlédnutí|zhliadnutia|pregledi|ogledi|visningar|"
    r"visninger|avspillinger|katselukerrat|megtekintések|vizionări|görüntüleme( sayısı)?|penayangan|"
    r"tontonan|(số )?lượt xem|просмотры|перегляди|показвания|гледания|прегледи|προβολ[έε]σ|(عدد )?المشاهدات|"
    r"צפיות|व्यू|بازدیدها|(จำนวน)?การดู|ยอดดู|조회수|觀看次數|收看次數|观看次数|視聴回数|再生回?数|播放量|"
    r"瀏覽量|浏览量|瀏覽次數|浏览次数|ページビュー数?"
)
_CLICKS = r"clicks|klicks|\bclics?\b|cliques|klikken|kliknięcia|tıklama|клики|クリック数|클릭수|點擊|点击"
_SUBSCRIBERS = (
    r"subscriber|\bsubs\b|suscriptor|abonn[eé]|inscritos|iscritti|subskry|\babone|подписчик|підписник|"
    r"登録者|訂閱|订阅|구독자|ผู้ติดตาม|người đăng ký|المشترك"
)
_FOLLOWERS = (
    r"follower|seguidor|volgers|obserwując|takipçi|pengikut|フォロワー|팔로워|"
    r"粉[絲丝]|追蹤者|\bfans\b|members"
)
_HOURS = (
    r"hours|horas|heures|stunden|\bore\b|\buren\b|godzin|\bsaat|\bjam\b|giờ|\bчас[ыоа]|годин|時間|小[時时]|"
    r"시간|ชั่วโมง"
)
_MINUTES = r"minut|минут|dakika|分[鐘钟]|[(:（] ?(分|분)"
_REVENUE = (
    r"revenue|earnings|income|ingresos|receita|revenus|umsatz|einnahmen|entrate|inkomsten|opbrengst|"
    r"przych[oó]d|gelir|pendapatan|doanh thu|доход|収益|收[益入]|수익|\b(usd|eur|gbp)\b|[$€£]"
)
_RANKS = {
    rf"^(daily |total |nb )?({_VIEWS})( (per|a) day| total| count| \(total\))?$": Rank.VIEWS,
    r"\b(weekly|monthly|rolling|moving|\d+ ?days?|previous|prior|last year)\b": Rank.NO_COUNT,
    r"average|\bavg|\bper\b(?! day)|\brate\b|\bratio\b|%|percent|porcent|\b(ctr|[rc]pm|cpc)\b|promedio|"
    r"média\b|moyen|durchschnitt|gemiddeld|średni|ortalama|средн|平均|평균|\b(tasa|taxa|taux)\b|klickrate|"
    r"率|[율률]$|posi(tion|ción|ção|zione)$|掲載順位|^(max|peak) \w*(ers|ent|ions)\b": Rank.RATE,
    rf"{_HOURS}|{_MINUTES}|{_REVENUE}|seconds|durati|duraci|dauer|durée|length|(?<!all )\btime\b|"
    r"\b(cost|spend|spent)\b": Rank.AMOUNT,
    r"profil|perfil|профил|プロフィール|프로필": Rank.OTHER_COUNT,
    r"\buniq|[uú]nic[oa]s|уникальн|\b(new|returning) (vis|us|view)": Rank.PEOPLE,
    rf"(?<![a-z])({_VIEWS})(?![a-z])|viewcount": Rank.SOME_VIEWS,
    r"^(y|values?|count|primary|total|n|target)$": Rank.UNNAMED,
    rf"{_CLICKS}|streams|plays|listens|reads|reproduc|wiedergaben|écoutes|downloads|descargas|visits|visitas|"
    r"visites|besuche\b|\bhits\b|sessions|sesiones|sessões|sitzungen|сеансы|визиты|セッション": Rank.PLAYS,
    r"impres|\bimpr\b|vertoningen|gösterim|показы|εμφαν[ίι]σει|การแสดงผล|表示回数|インプレッション|노출|曝光|"
    r"展示次[數数]": Rank.IMPRESSIONS,
    r"\breach|alcance|reichweite|couverture|охват|リーチ|도달|觸及|users|usu[aá]rios|nutzer|"
    r"utilisateurs|пользовател|ユーザー|visitors|visitantes|besucher|viewers|listeners|"
    r"espectadores|zuschauer": Rank.PEOPLE,
    rf"{_SUBSCRIBERS}|{_FOLLOWERS}|subscri|follow|likes|me gusta|curtidas|j.aime|gefällt|comm?ent|kommentar|"
    r"share|compart|partage|rea[ck]tion|reacci|engagement|intera[ck]|replies|repost|retweet|saves|bookmark|"
    r"conver|event|bounce|watch|published|\bposts?\b|^videos|"
    r"лайк|коммент|イベント|高評価|コメント|좋아요|댓글": Rank.OTHER_COUNT,
    r"\bid\b|year|month|week|index|unnamed": Rank.NO_COUNT,
}
_PATTERNS = [(re.compile(pattern), place) for pattern, place in _RANKS.items()]


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.I)


CLICKS = _words(_CLICKS)
ENGAGED = _words(r"engag|engaj|interes|интерес|aktiv|エンゲージ|互[動动]|유효")
# Counts of one kind that are still the main one of their platform.
MAIN_COUNT = _words(rf"^(plays|streams|listens|downloads|sessions)$|page|\blive\b|{ENGAGED.pattern}")
OF_MEDIA = _words(r"v[ií]d[eé]o")
STOCK = _words(f"{_SUBSCRIBERS}|{_FOLLOWERS}")
GAINED = _words(r"gain|\bnew\b|ganad|ganh|gagné|gewonnen|nuev|nov[oa]s|neue|nouve|новы|増加|獲得|新增|증가")
LOST = _words(r"lost|unfollow|unsub|perdid|perdu|verloren|\bpersi\b|отказ|отпис|потер|減少|流失|取消|감소")
PUBLISHED = _words(
    r"publi|pubbli|posted|post ?(time|date)|upload|release|veröffentl|yayınla|публик|게시|公開|發布|发布"
)
ITEM = _words(r"t[ií]t(le|ulo|el|re|olo)|video|vídeo|content|post|caption|link|url|episode|song")
VIDEO = _words(
    r"(v[ií]d[eé]o|episode)s?[ _]?(id|title|titel|name)?|conten(t|ido|u|uti)|conteúdo|inhalte?|контент|видео|"
    r"コンテンツ|動画|콘텐츠|동영상|[內内]容|影片|视频"
)
TOTAL = _words(
    r"(grand |sub)?tota\w*|all|sum|summe|somme|suma|gesamt\w*|razem|toplam|итог.*|всего|합계|總計|总计|合計"
)
# Within a group's name: that it holds all the others, or that it may hold another.
OVERALL = _words(
    r"(?<![a-z])(all|total\w*|overall|worldwide|global|combined|tod[oa]s|tous|alle|gesamt\w*)(?![a-z])"
)
NESTED = _words(r"(?<![a-z])(with|without|incl\w*|excl\w*|gross|net|unique|only|of which)(?![a-z])")
DATE = _words(r"dat[aeou]m?|day|ds|d[ií]a|fecha|tag|jour|time(stamp)?|дата|日[期付]|날짜")
YEAR = _words(r"year|año|ano|anno|année|jahr|jaar|rok|år|год|年|연도")
RUNNING = _words(r"cumul|acumul|kumul|running|lifetime|all.time|to date|total|累[計计積]|누적")
_MEASURES = {"minutes": _words(_MINUTES), "hours": _words(_HOURS), "revenue": _words(_REVENUE)}
_NOT_WATCHED = _words(r"streamed|\bad\b|break")


def rank(heading: str) -> Rank:
    if not (text := _plain(heading)):
        return Rank.UNNAMED
    return next((place for pattern, place in _PATTERNS if pattern.search(text)), Rank.UNKNOWN)


def measure_of(heading: str) -> str:
    """What a metric measures: "views", "hours" or "minutes" watched, "revenue", "subscribers", or else "".

    Subscribers are their number or its net change, not the gained or the lost alone.
    """
    text, place = _plain(heading), rank(heading)
    if place == Rank.AMOUNT and not _NOT_WATCHED.search(text):
        return next((name for name, pattern in _MEASURES.items() if pattern.search(text)), "")
    return "views" if place <= Rank.SOME_VIEWS else "subscribers" if is_stock(heading) else ""


def is_stock(heading: str) -> bool:
    """Whether it names something that people join and leave, and not just one of those two flows."""
    text = _plain(heading)
    flows = GAINED.search(text) or LOST.search(text)
    return bool(STOCK.search(text)) and not flows and rank(heading) == Rank.OTHER_COUNT


def _plain(heading: str) -> str:
    return re.sub(r"[-_\s]+|(?<=[a-z])(?=[A-Z][a-z])", " ", heading[:200]).casefold()
