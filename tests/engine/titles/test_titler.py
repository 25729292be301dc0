import re
from dataclasses import replace
from itertools import combinations

import pytest

from songstudio.playlists import Playlist, Track, read_text
from songstudio.song import SongError
from tests.engine.titles.library import GRUNGE, JAZZ, STRANGERS, playlist


def title(titler, one, count=5):
    (result,) = titler.title([one], count)
    return result


def genres_named(titler, titles):
    genres = titler.surveyor.atlas.genres
    return {genres.names[genre] for text in titles for genre in genres.named(text)}


def test_titles_range_from_plain_to_evocative(titler):
    result = title(titler, playlist(GRUNGE, year=1992))
    assert "90s grunge" in result.titles[0]
    assert len(set(result.titles)) == 5
    assert {"plain", "scene", "image"} <= {each.style for each in result.suggestions}
    assert result.why.startswith("6 of 6 artists recognised") and "grunge 100%" in result.why


def test_titles_name_only_what_is_there(titler):
    titles = title(titler, playlist([*JAZZ, "Metallica"]), 20).titles
    assert len(set(titles)) == 20
    assert all(re.search("jazz|bop|third stream", genre) for genre in genres_named(titler, titles))
    assert "Metallica" not in " ".join(titles)
    assert not re.search(r"\d", " ".join(titles))  # no years were given, so no decade


def test_shuffling_changes_nothing(titler):
    one = playlist([*GRUNGE, *JAZZ[:2], *STRANGERS] * 2, name="Paper Harbour {n}")
    shuffled = replace(one, tracks=one.tracks[::-1])
    assert replace(title(titler, shuffled), playlist=one) == title(titler, one)


def test_like_playlists_get_different_top_titles(titler):
    library = [playlist(artists) for artists in combinations(GRUNGE, 4)]
    assert len({result.titles[0] for result in titler.title(library)}) == len(library)


def test_a_large_library_repeats_few_top_titles_and_none_close_together(titler):
    library = [playlist(JAZZ, name=f"{number} {{n}}") for number in range(60)]
    tops = [result.titles[0] for result in titler.title(library)]
    assert len(set(tops)) >= 0.79 * len(tops)
    assert all(top not in tops[n + 1 : n + 30] for n, top in enumerate(tops))


def test_one_artist_is_named_first(titler):
    assert "ABBA" in title(titler, playlist(["ABBA"] * 8)).titles[0]


def test_unknown_artists_get_no_genre_and_no_mood(titler):
    result = title(titler, playlist([*STRANGERS * 3, "Nirvana"]))
    assert {each.style for each in result.suggestions} == {"artists"}
    assert not genres_named(titler, result.titles)
    assert "1 of 4 artists recognised" in result.why


def test_one_known_name_among_strangers_sets_no_genre(titler):
    assert not title(titler, playlist(["Nirvana", *STRANGERS[:2]])).leading_genres


def test_a_sideline_is_not_named(titler):
    assert genres_named(titler, title(titler, playlist(["Madonna"] * 3), 10).titles) == {"pop"}
    result = title(titler, playlist(["Metallica", "Taylor Swift"]), 10)
    assert {each.style for each in result.suggestions} == {"artists"}


@pytest.mark.parametrize(
    ("artists", "genre", "clumsy"),
    [
        (STRANGERS, "Techno", "techno songs"),
        (["Simon & Garfunkel", "Earth, Wind & Fire"], "", "(Garfunkel|Fire),? (and|Earth|Simon)"),
    ],
)
def test_clumsy_wording_is_not_offered(titler, artists, genre, clumsy):
    titles = title(titler, playlist(artists, genre), 20).titles
    assert titles and not re.search(clumsy, "|".join(titles), re.IGNORECASE)


def test_a_narrow_genres_mood_is_not_given_to_plain_rock(titler):
    scenes = titler.more_like(playlist(STRANGERS, "Folk Rock"), "scene", [], 20)
    assert scenes and all("folk rock" in each.text.lower() for each in scenes)


@pytest.mark.parametrize("tags", [{"name": "Christmas Harbour {n}"}, {"genre": "Holiday"}])
def test_christmas_songs_get_no_other_mood(titler, tags):
    styles = {each.style for each in title(titler, playlist(JAZZ, **tags), 10).suggestions}
    assert "christmas" in styles and not styles & {"scene", "image"}


@pytest.mark.parametrize(
    "start", ["Disc {n}", "Hits Vol. 4", "Track 0{n}", "{n}", "A{n}", "2019-05-0{n}"]
)
def test_a_leftover_in_a_file_name_is_no_artist(titler, start):
    text = "\n".join(f"{start} - Harbour {{n}}.mp3".format(n=n) for n in (1, 2, 5))
    result = title(titler, read_text(text, "a.m3u")[0])
    assert (result.artists, result.titles) == (0, [])


def test_an_ensemble_goes_by_its_leader(titler):
    result = title(titler, playlist(["Bill Evans Trio", "Duke Ellington and His Orchestra"]))
    assert (result.artists, result.recognised) == (2, 2)


def test_the_files_own_genres_and_years_are_used(titler):
    assert "80s deep house" in " ".join(
        title(titler, playlist(STRANGERS, "Deep House", 1988)).titles
    )


def test_genres_without_artists_are_enough(titler):
    result = title(titler, playlist([""] * 3, "Salsa"))
    assert result.why.startswith("It has no artists. Genres: salsa") and result.titles


def test_the_files_genre_outweighs_a_namesake(titler):
    titles = title(titler, playlist(["Nirvana"] * 4, "Salsa"), 10).titles
    assert "salsa" in genres_named(titler, titles) <= {"salsa", "Latin music"}


def test_track_names_give_a_theme(titler):
    assert (
        title(titler, playlist(JAZZ, name="Christmas Harbour {n}")).suggestions[0].style
        == "christmas"
    )


@pytest.mark.parametrize("name", ["Harbour Vol Four", "Disc Two Opening", "Harbour Blues"])
def test_a_track_name_with_a_leftover_or_a_genre_is_not_borrowed(titler, name):
    for track_name, borrowed in ((name, False), ("Paper Harbour", True)):
        result = title(titler, playlist(STRANGERS, name=track_name + " ({n})"), 20)
        assert (track_name in " ".join(result.titles)) == borrowed


@pytest.mark.parametrize("tracks", [(), (Track("Intro"),), (Track("A", ("Unknown Artist",)),)])
def test_nothing_to_go_on(titler, tracks):
    result = title(titler, Playlist("a", "a", tracks))
    assert not result.titles and "nothing to go on" in result.why


def test_a_list_with_the_artist_second_is_turned_round(titler):
    for line in ("{artist} - Paper Harbour {n}", "Paper Harbour {n} - {artist}"):
        text = "\n".join(line.format(artist=artist, n=n) for n, artist in enumerate(JAZZ))
        assert title(titler, read_text(text, "list")[0]).recognised == len(JAZZ)


def test_artists_are_found_in_folder_names_unless_that_may_be_chance(titler):
    for folders, recognised in ((JAZZ, len(JAZZ)), (["Nirvana"] * 3, 0), (STRANGERS, 0)):
        text = "\n".join(f"D:\\Music\\{name}\\Album\\01 Late.mp3" for name in folders)
        result = title(titler, read_text(text, "a.m3u")[0])
        assert result.artists == result.recognised == recognised


def test_more_like_this_keeps_the_style_and_never_repeats(titler):
    seen = title(titler, playlist(JAZZ)).titles
    more = titler.more_like(playlist(JAZZ), "scene", seen)
    assert len(more) == 5 and {each.style for each in more} == {"scene"}
    assert not {each.text for each in more} & set(seen)


def test_too_many_titles_are_refused(titler):
    with pytest.raises(SongError, match="from 1 to 20"):
        title(titler, playlist(JAZZ), 21)
