"""Header words. They only break ties between columns that hold the same kind of thing."""

import re

# How little a header sounds like views.
VIEWS, SOME_VIEWS, UNNAMED, LIKE_VIEWS, UNKNOWN, OTHER_COUNT, NO_COUNT = range(7)

_VIEWS = (
    r"(page ?|video ?)?views?|vistas|visualizaciones|visualitzacions|visualiza..es|visualizzazioni|"
    r"(seiten|video)?aufrufe|vues|weergaven|wyświetlenia|zhlédnutí|zhliadnutia|pregledi|ogledi|visningar|"
    r"visninger|avspillinger|katselukerrat|megtekintések|vizionări|görüntüleme( sayısı)?|penayangan|"
    r"tontonan|(số )?lượt xem|просмотры|перегляди|показвания|προβολές|(عدد )?المشاهدات|צפיות|व्यू|"
    r"(จำนวน)?การดู|ยอดดู|조회수|觀看次數|收看次數|观看次数|視聴回数|再生回?数|播放量|瀏覽量|浏览量"
)
_RANKS = {
    rf"^(daily |total )?({_VIEWS})( (per|a) day| total| count)?$": VIEWS,
    r"average|avg|\bper\b(?! day)|\brate\b|%|\bctr\b|durati|duraci|dauer|durée|position": NO_COUNT,
    r"promedio|média\b|moyen|durchschnitt|средн|平均|평균|(?<!all )\btime\b|hours|minutes": NO_COUNT,
    r"profil|perfil": OTHER_COUNT,
    rf"(?<![a-z])({_VIEWS})(?![a-z])|viewcount": SOME_VIEWS,
    r"^(y|values?|count|primary|total|n)$": UNNAMED,
    r"streams|plays|reproduc|clicks|klicks|\bclics?\b|cliques|downloads|visits|sessions": LIKE_VIEWS,
    r"impres|subscri|suscrip|abonn|inscrit|follow|likes|comment|share|revenue|watch": OTHER_COUNT,
    r"\bid\b|year|month|week|index|unnamed": NO_COUNT,
}
_PATTERNS = [(re.compile(pattern), place) for pattern, place in _RANKS.items()]

PUBLISHED = re.compile(
    r"publi|pubbli|posted|post ?(time|date)|upload|release|veröffentl|yayınla|публик|게시|公開|發布|发布",
    re.I,
)
ITEM = re.compile(r"t[ií]t(le|ulo|el|re|olo)|video|vídeo|content|post|caption|link|url|episode|song", re.I)
TOTAL = re.compile(
    r"(grand |sub)?tota\w*|all|sum|summe|somme|suma|gesamt\w*|razem|toplam|итог.*|всего|합계|總計|总计|合計",
    re.I,
)
YEAR = re.compile(r"year|año|ano|anno|année|jahr|jaar|rok|år|год|年|연도", re.I)
RUNNING = re.compile(r"cumul|acumul|kumul|running|lifetime|all.time|to date|total|累[計计積]|누적", re.I)


def rank(header: str) -> int:
    text = re.sub(r"[-_\s]+|(?<=[a-z])(?=[A-Z][a-z])", " ", header).casefold()
    if not text:
        return UNNAMED
    return next((place for pattern, place in _PATTERNS if pattern.search(text)), UNKNOWN)
