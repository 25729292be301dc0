import pytest

from songstudio.model.titles.atlas import NO_ROW


@pytest.mark.parametrize(
    ("written", "usual"),
    [
        ("BEYONCE", "Beyoncé"),
        ("beatles", "The Beatles"),
        ("Beatles, The", "The Beatles"),
        ("Simon and Garfunkel", "Simon & Garfunkel"),
        ("ACDC", "AC/DC"),
        ("Jay Z", "JAY-Z"),
        ("Ke$ha", "Kesha"),
        ("Royksopp", "Röyksopp"),
        ("Davis, Miles", "Miles Davis"),
        ("Radiohead - Topic", "Radiohead"),
        ("Nirvana (US)", "Nirvana"),
    ],
)
def test_spellings_of_one_artist(titler, written, usual):
    (one,), (other,) = map(titler.surveyor.credits.artists, (written, usual))
    assert one.key == other.key and one.row != NO_ROW


@pytest.mark.parametrize(
    ("credit", "names"),
    [
        ("Earth, Wind & Fire", ["Earth, Wind & Fire"]),
        ("AC/DC", ["AC/DC"]),
        ("Tyler, The Creator", ["Tyler, The Creator"]),
        ("Florence + The Machine", ["Florence + The Machine"]),
        ("Earth, Wind & Fire, Cher & AC/DC", ["Earth, Wind & Fire", "Cher", "AC/DC"]),
        ("Drake feat. Rihanna & Zxqv Plonk", ["Drake", "Rihanna", "Zxqv Plonk"]),
        ("Drake (ft. Rihanna)", ["Drake", "Rihanna"]),
        ("Queen & David Bowie", ["Queen", "David Bowie"]),
        ("Zxqv Plonk; Qwrtz", ["Zxqv Plonk", "Qwrtz"]),
        ("Zxqv & Qwrtz", ["Zxqv & Qwrtz"]),
        ("Zxqv & Queen", ["Zxqv & Queen"]),
        ("Various Artists", []),
    ],
)
def test_several_credited_at_once(titler, credit, names):
    assert [artist.name for artist in titler.surveyor.credits.artists(credit)] == names
