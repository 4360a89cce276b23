"""The pieces that files are made of: numbered lines, rows of symbols and TOML tables. It knows no world."""
