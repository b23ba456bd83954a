import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagahead.words.noise import is_noise

NOISE = (
    "abigfave, Diamond Class Photographer, anawesomeshot, topf25, interestingness42, Explore, "
    "flickrdiamond, deleteme7, 500v20f, mygearandme, Macro Mondays, project365, gothamist, "
    "Nikon D90, nikond90, Canon EOS 5D Mark II, d700, 5dmkii, Sigma 10-20mm, 50mm, f/1.8, ISO 400, "
    "Kodak Portra 400, velvia, iPhone 4S, Lightroom, photomatix, instagramapp, squareformat, "
    "uploaded:by=instagram, geo:lat=51.5, geotagged, © Jane Roe, www.example.com, "
    "Jane Roe Photography, photo by jane, Explored 7/9/13 #455, 1001 Nights"
)
WORDS = (
    "cannon, camera, lens, gold, diamond, platinum, film, canyon, Canonbury, Mount Olympus, "
    "Mount Fuji, Fuji, Loch Lomond, Gettysburg, Getty Center, portrait, save, explorer, exploring, "
    "challenge, award, excellence, street photography, drone photography, Iceland photography, "
    "photography, photographer, 2019, 007, UK, 猫, Route 66, Taipei 101, F1, R2-D2, 4x4, E=mc2, "
    "Polaroid, HDR, bokeh, long exposure, trix and me, summer 2012, Sonya, B&W, C++"
)


@pytest.mark.parametrize("tag", NOISE.split(", "))
def test_noise_is_recognized(tag):
    assert is_noise(tag)


@pytest.mark.parametrize("tag", WORDS.split(", "))
def test_words_are_kept(tag):
    assert not is_noise(tag)


@given(st.text("abcdefgnikos0159 -", max_size=20))
def test_case_and_spaces_make_no_difference(tag):
    assert is_noise(tag) == is_noise(tag.upper().replace(" ", ""))
