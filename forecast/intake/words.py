"""Header words. They only break ties between columns that hold the same kind of thing."""

import re

_VIEWS = (
    r"(page ?|video )?views?|vistas|visualizaciones|visualiza[çc][õo]es|visualizzazioni|aufrufe|vues|weergaven|"
    r"wyświetlenia|zhlédnutí|visningar|visninger|katselukerrat|megtekintések|vizionări|görüntüleme|penayangan|"
    r"số lượt xem|просмотры|перегляди|προβολές|المشاهدات|צפיות|व्यू|การดู|조회수|觀看次數|观看次数|視聴回数|播放量"
)
_RANKS = [
    (r"average|avg|\bper\b|\brate\b|%|\bctr\b|duration|duraci|dauer|durée|\btime\b|position|promedio|m[eé]dia\b", 7),
    (rf"^(daily |total )?({_VIEWS})$", 0),
    (r"profil|perfil", 6),
    (rf"(?<![a-z])({_VIEWS})(?![a-z])|viewcount", 1),
    (r"^(y|values?|count|primary|total|n)$", 2),
    (r"streams|plays|reproduc|clicks|klicks|\bclics|cliques|downloads|visits|sessions", 3),
    (r"impres|subscri|suscrip|abonn|inscrit|follow|likes|comment|share|revenue|watch|\bid\b|year|month|week", 6),
]
VIEWS, UNNAMED, UNKNOWN = 1, 2, 4
PUBLISHED = re.compile(r"publi|posted|post (time|date)|upload|veröffentl|публик|게시|公開|發布|发布", re.I)
TOTAL = re.compile(r"(grand )?tota\w*|all|sum|summe|gesamt\w*|итог.*|всего|합계|總計|总计|合計", re.I)
RUNNING = re.compile(r"cumul|acumul|kumul|running|lifetime|total|累計|累计|누적", re.I)


def rank(header: str) -> int:
    """How little a header sounds like views: 0 for views themselves, and 7 for a rate or a duration."""
    text = re.sub(r"[_\s]+", " ", header).casefold()
    return next((place for pattern, place in _RANKS if re.search(pattern, text)), UNKNOWN) if text else UNNAMED
