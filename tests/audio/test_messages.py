from songstudio.audio.messages import Packer, unpack
from tests.audio.songs import tune


def test_the_same_song_is_packed_and_unpacked_once():
    song, packer = tune([60] * 16, "C G"), Packer()
    packed = packer.pack(song)
    assert packer.pack(song) is packed
    assert unpack(packed) == song
    assert unpack(bytes(bytearray(packed))) is unpack(packed)
