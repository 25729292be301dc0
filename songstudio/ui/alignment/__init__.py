"""The alignment viewer: links between syllables and notes, and the attention behind them."""
