import pytest

from songstudio.playlists import read_bytes, read_text
from songstudio.song import SongError
from tests.playlists import files
from tests.playlists.files import ROWS, WRITERS

PAIRS = [((artist,), name) for artist, name, _, _ in ROWS]


def pairs(playlist):
    return [(track.credits, track.name) for track in playlist.tracks]


@pytest.mark.parametrize("name", WRITERS)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_every_format_in_every_encoding(name, encoding, ending):
    (playlist,) = read_bytes(WRITERS[name]().replace("\n", ending).encode(encoding), name)
    assert (playlist.name, pairs(playlist)) == ("Evening", PAIRS)


@pytest.mark.parametrize("write", [files.itunes, files.rekordbox, files.traktor, files.table])
def test_genres_and_years(write):
    (playlist,) = read_text(write(), "export")
    assert [(t.genre, t.year) for t in playlist.tracks] == [row[2:] for row in ROWS]


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize(
    "change",
    [
        lambda text: text,
        lambda text: "My playlist\n\n" + text,
        lambda text: "Artists\n" + text,
        lambda text: text.replace("\n", "\n\n"),
        lambda text: text + text.partition("\n")[0],
        lambda text: text.replace("Artist", " ARTIST ").replace("Title", "title"),
    ],
)
def test_tables_as_people_save_them(separator, change):
    assert read_text(change(files.table(separator)), "a.csv") == read_text(files.table(), "a.csv")


@pytest.mark.parametrize(
    "header",
    [
        ("Künstler:in", "Name", "Genre", "Jahr"),
        ("Artiste", "Nom", "Genre", "Année"),
        ("アーティスト", "名前", "ジャンル", "年"),
        ("Исполнитель", "Название", "Жанр", "Год"),
        ("Artist Name(s)", "Track Name", "Artist Genres", "Album Release Date"),
    ],
)
def test_translated_headers(header):
    assert read_text(files.table(header=header), "a") == read_text(files.table(), "a")


@pytest.mark.parametrize("cell", ["Earth\\, Wind & Fire, Cher", "Earth, Wind & Fire;Cher"])
def test_exportify_in_a_language_that_we_lack(cell):
    row = f'spotify:track:1,Late,"spotify:artist:1, spotify:artist:2","{cell}",,,,,1978-02-01'
    (playlist,) = read_text(f"a,b,c,d,e,f,g,h,i\n{row}", "a.csv")
    assert playlist.tracks[0][:4] == ("Late", ("Earth, Wind & Fire", "Cher"), "", 1978)


@pytest.mark.parametrize(
    "genres",
    [
        *("Artist Genres", "Géneros del artista", "Generi dell'artista", "Gêneros do artista"),
        *("Genres van de artiest", "Artistens genrer", "Sanatçı Türleri", "Είδη καλλιτέχνη"),
        "أنواع الفنان",
    ],
)
def test_exportify_keeps_genres_years_and_a_local_file_that_comes_first(genres):
    rows = [
        f"a URI,b,c URI,d,e URI,f,g URI,h,i,{genres}",
        "spotify:local:Kettle::Demo:90,Demo,,Kettle,,,,,,",
        'spotify:track:1,Late,spotify:artist:1,Cher,,,,,1978-02-01,"disco,pop"',
    ]
    (playlist,) = read_text("\n".join(rows), "a.csv")
    assert [track[:4] for track in playlist.tracks] == [
        ("Demo", ("Kettle",), "", None),
        ("Late", ("Cher",), "disco,pop", 1978),
    ]


def test_named_columns_win_over_their_places():
    header, row = ["x"] * 31, ["7"] * 31
    header[-2:], row[-2:] = ["Artist", "Name"], ["Cher", "Late"]
    (playlist,) = read_text("\t".join(header) + "\n" + "\t".join(row), "a.txt")
    assert pairs(playlist) == [(("Cher",), "Late")]


def test_an_open_quotation_mark_swallows_no_rows():
    (playlist,) = read_text('Name\tArtist\n"Late\tCher\nEarly 12"\tSade\nTotal\t\n', "a.txt")
    assert pairs(playlist) == [(("Cher",), '"Late'), (("Sade",), 'Early 12"')]


def test_a_playlist_column_divides_a_table():
    found = read_text("Playlist,Artist\nOne,Cher\nTwo,Sade\nOne,Blur\n", "a.csv")
    assert [(p.name, len(p.tracks)) for p in found] == [("One", 2), ("Two", 1)]


def test_seratos_first_row_is_its_name():
    (playlist,) = read_text("name,artist,start time\nFriday,,21:00\nLate,Cher,21:01\n", "a.csv")
    assert (playlist.name, pairs(playlist)) == ("Friday", [(("Cher",), "Late")])


@pytest.mark.parametrize(
    "date", ["1998", "22.04.1998", "4/22/1998", '"1,998"', "19980422", "35907"]
)
def test_years(date):
    assert read_text(f"Artist,Year\nCher,{date}", "a.csv")[0].tracks[0].year == 1998


@pytest.mark.parametrize(
    ("text", "artists"),
    [
        ("50 Cent - Late\n311 - Early\nBlur - Noon", ["50 Cent", "311", "Blur"]),
        ("1 50 Cent - Late\n2 311 - Early\n3 Blur - Noon", ["50 Cent", "311", "Blur"]),
        ("01 - Cher - Late\n02 - Sade - Early", ["Cher", "Sade"]),
        ("• Jay-Z — Late (3:20)\n• a-ha - Early", ["Jay-Z", "a-ha"]),
        ("0:00 Cher - Late\n[03:10] Sade - Early - Live", ["Cher", "Sade"]),
        ("Stand by You by Cher\nEarly by Sade", ["Cher", "Sade"]),
        ("Sleater–Kinney - Late\nCher–Early", ["Sleater–Kinney", "Cher"]),
        ("Cher- Late\nSade -Early\nJay-Z - Noon", ["Cher", "Sade", "Jay-Z"]),
        ("1. **Cher** - Late\n2. **Sade** - Early", ["Cher", "Sade"]),
        ("A1. Cher - Late\nA2 Sade - Early\nB1 - Blur - Noon", ["Cher", "Sade", "Blur"]),
        ("D12 - Late\nD12 - Early\nCher - Noon", ["D12", "D12", "Cher"]),
        ("3 - Cher - Late\n17 - Sade - Early", ["Cher", "Sade"]),
        ("CD1 - 01 - Cher - Late.mp3\nVarious Artists - Sade - Early.mp3", ["Cher", "Sade"]),
        ("Cher\tLate\nSade\tEarly", ["Cher", "Sade"]),
        ("A - Cher\nB - Cher\nC - Sade\nD - Cher", ["Cher", "Cher", "Sade", "Cher"]),
        ("C:\\Music\\Cher - Late.mp3\n/music/02 Sade - Early.flac", ["Cher", "Sade"]),
        ('#EXTINF:-1 tvg-name="a, b",Cher - Late\nhttps://example.invalid/1', ["Cher"]),
        ("Title,Genre\nCher - Late,Pop\nEarly - 2011 Remaster,Pop", ["Cher"]),
    ],
)
def test_lists_as_people_type_them(text, artists):
    (playlist,) = read_text(text, "list")
    assert [credit for track in playlist.tracks for credit in track.credits] == artists


WESTERN = ["Beyoncé", "Sigur Rós", "MØ", "Mylène Farmer", "Déjà vu", "Voilà", "Così", "Édith Piaf"]


@pytest.mark.parametrize(
    ("artist", "encoding"),
    [("Звезда", "cp1251"), ("Wałęsa", "cp1250"), *((name, "cp1252") for name in WESTERN)],
)
def test_a_name_in_an_old_encoding_opens(artist, encoding):
    data = f"#EXTM3U\n#EXTINF:1,{artist} - Late\n1.mp3".encode(encoding)
    assert pairs(read_bytes(data, "a.m3u")[0]) == [((artist,), "Late")]


@pytest.mark.parametrize(
    ("tracks", "encoding"),
    [
        ([("Το Λιμάνι", "Η βάρκα γυρίζει"), ("Οι Γλάροι", "Μόνη τη νύχτα")], "cp1253"),
        ([("Przystań", "Łódź wraca sama"), ("Żagle", "Późną nocą")], "cp1250"),
    ],
)
def test_a_playlist_in_a_european_code_page_opens(tracks, encoding):
    text = "#EXTM3U\n" + "".join(f"#EXTINF:1,{who} - {name}\n1.mp3\n" for who, name in tracks)
    (playlist,) = read_bytes(text.encode(encoding), "a.m3u")
    assert pairs(playlist) == [((who,), name) for who, name in tracks]


def test_shift_jis_opens():
    (playlist,) = read_bytes("#EXTM3U\n#EXTINF:1,スピカ - Late\n1.mp3".encode("cp932"), "a.m3u")
    assert pairs(playlist) == [(("スピカ",), "Late")]


def test_utf8_with_a_stray_byte_is_refused_and_not_garbled():
    with pytest.raises(SongError, match="UTF-8"):
        read_bytes("Björk - Late\nCher - Caf".encode() + b"\xe9", "a.txt")


def test_a_path_in_a_table_keeps_its_spelling():
    path = "/music/Bjo\u0308rk  - Late.mp3"
    assert read_text(f"Artist,Path\nBjörk,{path}", "a.csv")[0].tracks[0].location == path


def test_tracks_that_a_library_lacks_are_counted():
    (playlist,) = read_text(files.itunes(extra_ids=(8, 9)), "a.xml")
    assert (len(playlist.tracks), playlist.missing) == (3, 2)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (bytes(range(256)) * 8, "not text"),
        (b"Dear diary,\nit rained.", "no artists"),
        (files.itunes().encode()[:400], "cut off"),
        (files.spotify().encode()[:60], "cut off"),
        (b"[" * 5 + b'{"a": 1}' + b"]" * 5, "no playlists|no artists"),
        (b"<html></html>", "not a library"),
        (b'<!DOCTYPE a [<!ENTITY b SYSTEM "other.txt">]><playlist>&b;</playlist>', "entities"),
        (b"#EXTM3U\n#EXT-X-TARGETDURATION:10\na.ts", "stream"),
    ],
)
def test_bad_files_name_their_cause(data, cause):
    with pytest.raises(SongError, match=cause):
        read_bytes(data, "file")


@pytest.mark.parametrize("name", WRITERS)
def test_a_file_cut_off_anywhere_reads_or_is_refused(name):
    text = WRITERS[name]()
    for end in range(0, len(text), 7):
        try:
            found = read_text(text[:end], name)
        except SongError as error:
            assert "\n" not in str(error)
        else:
            assert all(len(playlist.tracks) <= len(ROWS) for playlist in found)
