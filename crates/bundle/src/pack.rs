//! Bytes as text, at 15 bits a UTF-16 unit, with a decoder that the compiler runs.
//!
//! ```text
//! 15 bits   aaa bbbbbb cccccc
//! UTF-8     1110nnnn 10bbbbbb 10cccccc    nnnn is 4 to 9, B or C, for aaa from 0 to 7
//! ```
//!
//! Those are CJK ideographs, hexagrams and Hangul syllables, which are all assigned and which NFC leaves as they are.

use crate::MOST_CHARACTERS;
use proc_macro2::{Literal, Span, TokenStream};
use quote::{ToTokens, quote};

const BITS: usize = 15;

/// The bytes that so many characters hold.
pub fn capacity(characters: usize) -> usize {
    characters * BITS / 8
}

fn encode(bytes: &[u8]) -> String {
    let character = |index: usize| {
        let (first, skipped) = (index * BITS / 8, index * BITS % 8);
        let window = (first..first + 3).fold(0, |bits, at| bits << 8 | u32::from(*bytes.get(at).unwrap_or(&0)));
        let bits = window >> (24 - BITS - skipped) & 0x7fff;
        char::from_u32(bits + if bits < 0x6000 { 0x4000 } else { 0x5000 }).expect("it is below the surrogates")
    };
    (0..(8 * bytes.len()).div_ceil(BITS)).map(character).collect()
}

/// A constant expression of type `&'static [u8; N]`: packed, or a plain literal if that is shorter. The data has `span`.
pub fn bytes(bytes: &[u8], span: Span) -> TokenStream {
    let (packed, mut plain) = (encode(bytes), Literal::byte_string(bytes));
    let (mut text, length) = (Literal::string(&packed), Literal::usize_unsuffixed(bytes.len()));
    text.set_span(span);
    plain.set_span(span);
    // Data that cannot fit is only ever type-checked and measured, and decoding megabytes would delay the refusal.
    let decoded = if bytes.len() > capacity(MOST_CHARACTERS) { Literal::usize_unsuffixed(0) } else { length.clone() };
    let expression = quote!(({
        #[allow(long_running_const_eval)]
        const D: &[u8; #length] = &{
            let t = #text.as_bytes();
            let (mut d, mut i, mut o, mut b, mut n) = ([0; #length], 0, 0, 0u32, 0);
            while o < #decoded {
                if n < 8 {
                    b = b << 15 | (t[i] as u32 - if t[i] > 233 { 229 } else { 228 }) << 12
                        | (t[i + 1] as u32 & 63) << 6 | t[i + 2] as u32 & 63;
                    i += 3;
                    n += 15;
                }
                n -= 8;
                d[o] = (b >> n) as u8;
                o += 1;
            }
            d
        };
        D
    }));
    let is_shorter = expression.to_string().chars().count() < plain.to_string().len();
    if is_shorter { expression } else { plain.into_token_stream() }
}
