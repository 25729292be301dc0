from songstudio.audio.messages import Packer, unpack
from tests.audio.songs import line, tune


def test_an_edited_song_arrives_whole_though_only_its_new_line_is_pickled():
    song = tune([60] * 16, "C G")
    edited = song.with_lines({0: line([62])})
    packer = Packer()
    before, after = packer.pack(song), packer.pack(edited)
    assert (unpack(before), unpack(after)) == (song, edited)
    assert after[1][0][1][1] is before[1][0][1][1]
