//! What is kept of each message to tell robots from people.

use bytemuck::{Pod, Zeroable};

/// Hashes that the messages of one robot have in common. 0 stands for none, and a document that
/// is not a message has nothing but zeros.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct MessageTraits {
    /// Of the sender's address.
    pub sender: u32,
    /// Of that address's domain.
    pub domain: u32,
    /// Of the shapes of the first two lines.
    pub opening: u32,
    /// Of the sender and the shape of the first line.
    pub first_line: u32,
    /// Of the sender and the shape of the title.
    pub title: u32,
    /// Of the host that sent it to a list of subscribers.
    pub mailer: u32,
    /// 1 if it quotes or forwards another message.
    pub quotes: u16,
    /// 1 if its own headers or structure show that a program made it.
    pub is_automatic: u16,
}
