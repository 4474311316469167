"""Cut Latin Modern Math down to what our pages use, so that each page can carry the font.

    python scripts/make_math_font.py PATH/TO/latinmodern-math.otf

Needs fonttools and brotli. The font is in TeX Live, and in Debian's fonts-lmodern.
"""

import sys
from pathlib import Path

from fontTools import subset
from fontTools.ttLib import TTFont

TARGET = Path(__file__).parents[1] / "stepreg" / "document" / "assets" / "stepreg-math.woff2"

#: The font's licence asks that a changed copy be given another name.
NAMES = {1: "Stepreg Math", 3: "StepregMath", 4: "Stepreg Math", 6: "StepregMath"}

ASCII = range(0x20, 0x7F)
ITALIC = [*range(0x1D434, 0x1D468), ord("ℎ")]
BOLD = map(ord, "𝐀𝐂𝐃𝐆𝐇𝐈𝐉𝐌𝐖𝐗𝐘𝐚𝐛𝐜𝐞𝐱𝐲𝟎𝟏")
GREEK = map(ord, "𝛼𝛽𝛾𝛿𝜀𝜖𝜃𝜅𝜆𝜇𝜈𝜋𝜌𝜎𝜏𝜒ΔΣΦ")
SIGNS = map(ord, "\u00a0ˆ¯˜−∗×·⋅±≈≠≤≥∼√∑∂∞′⊤…⋯⋮⋱→⇒‖∣―")


def main(source: str) -> None:
    font = TTFont(source, recalcTimestamp=False)
    cutter = subset.Subsetter(
        subset.Options(layout_features=[], hinting=False, desubroutinize=True)
    )
    cutter.populate(unicodes=[*ASCII, *ITALIC, *BOLD, *GREEK, *SIGNS])
    cutter.subset(font)
    for record in font["name"].names:
        record.string = NAMES.get(record.nameID, record.toUnicode())
    font["CFF "].cff.fontNames = [NAMES[6]]
    # Browsers apply these two to single letters as well, which drops the 1 of β₁ too far.
    constants = font["MATH"].table.MathConstants
    constants.SubscriptBaselineDropMin.Value = 50
    constants.SuperscriptBaselineDropMax.Value = 350
    font.flavor = "woff2"
    font.save(TARGET)
    print(f"{TARGET.name}: {TARGET.stat().st_size:,} bytes")


if __name__ == "__main__":
    main(sys.argv[1])
