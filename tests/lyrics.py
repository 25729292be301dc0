"""Words of our own for the tests."""

VERSE = """I left the kitchen window open
To hear the evening trains go by
The kettle sings, the clock is broken
A paper moon is in the sky"""

SECOND_VERSE = """I found your letter in the hallway
Beneath a pile of yellow leaves
You said that you'd remember always
The kind of thing that no one believes"""

CHORUS = """Carry me over the water
Carry me into the light
Nobody's waiting tomorrow
So stay with me tonight"""

BRIDGE = """And if the morning never comes
We'll dance to distant drums"""

# Lines 0-3, 4-7, 8-11, 12-15, 16-17 and 18-21.
SONG = f"""[Verse 1]
{VERSE}

[Chorus]
{CHORUS}

[Verse 2]
{SECOND_VERSE}

[Chorus]
{CHORUS}

[Bridge]
{BRIDGE}

[Chorus]
{CHORUS}
"""
