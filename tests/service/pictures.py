"""scikit-learn's two sample photos, at any size and with any date."""

from importlib.util import find_spec
from io import BytesIO
from pathlib import Path

from PIL import ExifTags, Image

SAMPLES = Path(find_spec("sklearn").origin).parent / "datasets" / "images"


def picture(name="flower", size=(480, 320), taken=None, keywords=()):
    exif = Image.Exif()
    if taken:
        exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = taken
    items = "".join(f"<rdf:li>{keyword}</rdf:li>" for keyword in keywords)
    xmp = (
        '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
        '<rdf:Description xmlns:dc="http://purl.org/dc/elements/1.1/">'
        f"<dc:subject><rdf:Bag>{items}</rdf:Bag></dc:subject></rdf:Description></rdf:RDF>"
    )
    with Image.open(SAMPLES / f"{name}.jpg") as image:
        image.resize(size).save(file := BytesIO(), "JPEG", exif=exif, xmp=xmp.encode(), quality=90)
    return file.getvalue()
