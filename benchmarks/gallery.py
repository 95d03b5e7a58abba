"""Draws the README's gallery: each file's first picture, with nothing set."""

import argparse
from pathlib import Path
from typing import Any

from PIL import Image

from nodelens.drawing import draw_files

PICTURES: dict[str, tuple[list[str], dict[str, Any]]] = {
    "les-miserables": (["networks/les-miserables.gexf"], {}),
    "facebook": (["networks/facebook_combined.txt"], {}),
    "polblogs": (["networks/polblogs.gml"], {}),
    "keywords": (["tables/scopus.csv"], {"network": "keywords"}),
    "routes": (["records/routes.dat", "records/airports.dat"], {}),
    "bitcoin": (["records/soc-sign-bitcoinotc.csv"], {}),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="The folder of public networks.")
    parser.add_argument("--out", type=Path, default=Path(__file__).parents[1] / "docs" / "gallery")
    asked = parser.parse_args()
    asked.out.mkdir(exist_ok=True)
    for name, (files, options) in PICTURES.items():
        paths = [asked.data / file for file in files]
        drawn = draw_files(paths, asked.out / f"{name}.png", {}, (1000, None), 1500, **options)
        with Image.open(drawn) as picture:  # a quarter of the bytes, for the repository
            picture.convert("RGB").save(drawn.with_suffix(".webp"), quality=85)
        drawn.unlink()


if __name__ == "__main__":
    main()
