import numpy as np
import pytest
from PIL import ExifTags, Image, ImageCms

from tablecam import TablecamError
from tablecam.vision.photo import Photo


@pytest.fixture
def image():
    pixels = np.full((300, 400, 3), (200, 60, 40), np.uint8)
    pixels[:100, :100] = (20, 40, 220)
    return Image.fromarray(pixels)


@pytest.mark.parametrize(
    ("name", "mode", "options"),
    [
        ("Zoë at the table.jpg", "RGB", {"progressive": True}),
        ("a.jpg", "CMYK", {}),
        ("a.png", "RGBA", {}),
        ("a.png", "P", {}),
        ("a.webp", "RGB", {}),
        ("wrong.jpg", "RGB", {"format": "PNG"}),
        ("a.jpg", "RGB", {"icc_profile": ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()}),
    ],
)
def test_formats_read_alike(tmp_path, image, name, mode, options):
    (image.quantize() if mode == "P" else image.convert(mode)).save(tmp_path / name, **options)
    assert np.abs(Photo.open(tmp_path / name).pixels - np.asarray(image, int)).mean() < 2


def test_exif_turns_the_picture_upright_and_gives_the_lens(tmp_path, image):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.FocalLengthIn35mmFilm] = 26
    image.transpose(Image.Transpose.ROTATE_90).save(tmp_path / "a.jpg", exif=exif)
    photo = Photo.open(tmp_path / "a.jpg")
    assert np.abs(photo.pixels - np.asarray(image, int)).mean() < 2
    assert photo.focal_px == pytest.approx(300.5, abs=0.1)


def test_what_cannot_be_read_is_named(tmp_path, image):
    image.save(tmp_path / "whole.jpg")
    (tmp_path / "cut.jpg").write_bytes((tmp_path / "whole.jpg").read_bytes()[:1500])
    (tmp_path / "empty.jpg").touch()
    image.resize((40, 30)).save(tmp_path / "tiny.png")
    Image.new("1", (16000, 15000)).save(tmp_path / "huge.png")
    causes = {"cut.jpg": "cut short", "empty.jpg": "not a picture", "tiny.png": "too small", "huge.png": "too large"}
    for name, cause in (causes | {"missing.jpg": "No such file"}).items():
        with pytest.raises(TablecamError, match=cause):
            Photo.open(tmp_path / name)
