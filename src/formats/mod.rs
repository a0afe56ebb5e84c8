//! Files of other programs: bytes to models and back.
