"""The paper's Tables 1 and 3, from small models trained under one budget."""
