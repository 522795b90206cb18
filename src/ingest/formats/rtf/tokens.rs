//! Cutting RTF into braces, control words and text.

pub enum Token<'a> {
    Open,
    Close,
    /// A control word such as `\f2`, with its number if it has one.
    Word(&'a [u8], Option<i32>),
    /// A backslash and one sign, such as `\*`.
    Symbol(u8),
    /// One byte of text, written as `\'e9` or escaped as `\{`.
    Byte(u8),
    Text(&'a [u8]),
}

pub struct Tokens<'a> {
    pub rest: &'a [u8],
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        self.take_while(is_filler);
        let text = self.take_while(|byte| !matches!(byte, b'{' | b'}' | b'\\') && !is_filler(byte));
        if !text.is_empty() {
            return Some(Token::Text(text));
        }
        match self.take_byte()? {
            b'{' => Some(Token::Open),
            b'}' => Some(Token::Close),
            _ => self.control(),
        }
    }
}

/// The line endings of the file are no part of its text.
fn is_filler(byte: u8) -> bool {
    matches!(byte, b'\r' | b'\n' | 0)
}

impl<'a> Tokens<'a> {
    fn take_byte(&mut self) -> Option<u8> {
        self.rest.split_off_first().copied()
    }

    fn take_while(&mut self, is_wanted: impl Fn(u8) -> bool) -> &'a [u8] {
        let length = self.rest.iter().take_while(|&&byte| is_wanted(byte)).count();
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }

    fn skip(&mut self, byte: u8) -> bool {
        let Some(rest) = self.rest.strip_prefix(&[byte]) else { return false };
        self.rest = rest;
        true
    }

    /// What follows a backslash.
    fn control(&mut self) -> Option<Token<'a>> {
        let name = self.take_while(|byte| byte.is_ascii_alphabetic());
        if name.is_empty() {
            return Some(match self.take_byte()? {
                b'\'' => self.hex_byte().map_or(Token::Symbol(b'\''), Token::Byte),
                escaped @ (b'\\' | b'{' | b'}') => Token::Byte(escaped),
                sign => Token::Symbol(sign),
            });
        }
        let number = self.number();
        self.skip(b' ');
        // Raw data follows, in which braces and backslashes mean nothing.
        if name == b"bin" {
            let length = usize::try_from(number.unwrap_or(0)).unwrap_or(0);
            self.rest = self.rest.get(length..).unwrap_or_default();
        }
        Some(Token::Word(name, number))
    }

    fn number(&mut self) -> Option<i32> {
        let is_negative = self.rest.get(1).is_some_and(u8::is_ascii_digit) && self.skip(b'-');
        let digits = self.take_while(|byte| byte.is_ascii_digit());
        let value: i32 = str::from_utf8(digits).ok()?.parse().ok()?;
        Some(if is_negative { -value } else { value })
    }

    fn hex_byte(&mut self) -> Option<u8> {
        let (digits, rest) = self.rest.split_at_checked(2)?;
        let byte = u8::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()?;
        self.rest = rest;
        Some(byte)
    }
}
