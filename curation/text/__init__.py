"""String functions: normalise, parse, hash and compare text. They use no model and format no message."""
