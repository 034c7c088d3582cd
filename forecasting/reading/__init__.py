"""From the files that people have to a record of what they say."""
