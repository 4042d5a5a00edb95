"""The pages: game night on a phone, and the review of an archive. They only parse, call and present."""
