"""What a song's writer asks of the sampler."""

from songstudio.engine import devices
from songstudio.engine.melody.job import Job
from songstudio.engine.options import MelodyOptions
from songstudio.engine.runtime import decoding

SHEET = b"I [G]left the kitchen [C]window open\nTo [G]hear the evening [Dsus4]trains go by\n"


def requests_and_answers(engine, song, **options):
    sampler = engine.devices.sampler(devices.CPU)
    with decoding():
        job = Job(engine.models, song, MelodyOptions(seed=0, **options), None)
        (writer,) = job.writers(sampler, 1)
        requests, found = writer.requests(), []
        try:
            while True:
                request = requests.send(found[-1][1] if found else None)
                found.append((request, *sampler.draw([request])))
        except StopIteration:
            return found
