import struct
from pathlib import Path

import cv2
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


def test_heic_reads_upright_like_the_rest(image):
    assert np.abs(Photo.open(Path(__file__).with_name("turned.heic")).pixels - np.asarray(image, int)).mean() < 3


@pytest.mark.parametrize("orientation", range(1, 9))
def test_every_exif_orientation_is_undone(tmp_path, image, orientation):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    pixels = np.asarray(image)
    stored = [pixels, pixels[:, ::-1], pixels[::-1, ::-1], pixels[::-1]]
    stored += [stored[n].swapaxes(0, 1) for n in range(4)]
    Image.fromarray(stored[orientation - 1]).save(tmp_path / "a.jpg", exif=exif)
    assert np.abs(Photo.open(tmp_path / "a.jpg").pixels - pixels.astype(int)).mean() < 2


def test_a_sixteen_bit_png_reads_alike(tmp_path, image):
    cv2.imwrite(str(tmp_path / "a.png"), np.asarray(image, np.uint16)[..., ::-1] * 257)
    assert np.array_equal(Photo.open(tmp_path / "a.png").pixels, image)


def test_display_p3_becomes_srgb(tmp_path):
    profile = bytearray(ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes())
    primaries = {b"rXYZ": (0.5151, 0.2412, -0.001), b"gXYZ": (0.292, 0.6922, 0.0419), b"bXYZ": (0.1571, 0.0666, 0.7841)}
    for tag, xyz in primaries.items():
        (start,) = struct.unpack_from(">I", profile, profile.index(tag) + 4)
        struct.pack_into(">3i", profile, start + 8, *(round(part * 65536) for part in xyz))
    Image.new("RGB", (400, 300), (234, 51, 35)).save(tmp_path / "a.png", icc_profile=bytes(profile))
    assert np.abs(Photo.open(tmp_path / "a.png").pixels - np.array([255, 0, 0])).max() < 6


@pytest.mark.parametrize("suffix", [".png", ".webp", ".heic"])
def test_a_cut_file_of_any_format_is_refused(tmp_path, image, suffix):
    whole = Path(__file__).with_name("turned.heic")
    if suffix != whole.suffix:
        image.save(whole := tmp_path / f"whole{suffix}")
    (tmp_path / "cut").write_bytes(whole.read_bytes()[:-150])
    with pytest.raises(TablecamError, match="cut short"):
        Photo.open(tmp_path / "cut")


def test_a_saved_photo_keeps_its_lens(tmp_path, image):
    Photo(np.asarray(image), 300.5).save(tmp_path / "a.jpg")
    assert Photo.open(tmp_path / "a.jpg").focal_px == pytest.approx(300.5, abs=0.1)
