//! `bits/stdc++.h`, for a standard library that has none.

use std::ffi::OsString;
use std::path::Path;
use std::{fs, io};

use crate::language::recipe::joined;

/// The header that includes the whole standard library.
pub const NAME: &str = "bits/stdc++.h";

const PARTS: &str = "algorithm any array atomic bit bitset cassert cctype cerrno cfenv cfloat charconv chrono \
    cinttypes climits clocale cmath compare complex concepts condition_variable csetjmp csignal \
    cstdarg cstddef cstdint cstdio cstdlib cstring ctime cwchar cwctype deque exception expected \
    format forward_list fstream functional future initializer_list iomanip ios iostream istream \
    iterator limits list locale map memory mutex new numbers numeric optional ostream print queue \
    random ranges ratio regex set span sstream stack stdexcept string string_view thread tuple \
    type_traits typeinfo unordered_map unordered_set utility valarray variant vector";

/// Writes our own version of the header into `entry`.
pub fn write_substitute(entry: &Path) -> io::Result<()> {
    let include = |name| format!("#if __has_include(<{name}>)\n#include <{name}>\n#endif\n");
    let text: String = PARTS.split(' ').map(include).collect();
    fs::create_dir_all(entry.join("include/bits"))?;
    fs::write(entry.join("include").join(NAME), text)
}

/// The flag that finds it there. It is searched last, so the compiler's own header wins.
pub fn substitute_flag(entry: &Path) -> OsString {
    joined("-idirafter", &entry.join("include"))
}
