//! Which key does what.

use super::actions::{ACTIONS, Action};
use super::key::Key;

/// The keys of each action. A key has the same action on every screen.
#[derive(Clone, Debug, PartialEq)]
pub struct Keymap {
    /// In the order of `ACTIONS`.
    keys: Vec<Vec<Key>>,
}

impl Default for Keymap {
    fn default() -> Self {
        let mut keys = Vec::new();
        for info in ACTIONS {
            keys.push(info.default_keys.split(' ').flat_map(str::parse).collect());
        }
        Self { keys }
    }
}

impl Keymap {
    pub fn action(&self, key: Key) -> Option<Action> {
        let index = self.keys.iter().position(|keys| keys.contains(&key))?;
        Some(ACTIONS[index].action)
    }

    pub fn keys(&self, action: Action) -> &[Key] {
        &self.keys[action as usize]
    }

    /// The name of an action's first key, for use in a message.
    pub fn name(&self, action: Action) -> String {
        match self.keys(action).first() {
            Some(key) => key.to_string(),
            None => format!("the unbound `{}`", action.info().name),
        }
    }

    /// Gives the action only these keys, and takes them from any action that had them.
    pub(super) fn bind(&mut self, action: Action, keys: Vec<Key>) {
        for others in &mut self.keys {
            others.retain(|key| !keys.contains(key));
        }
        self.keys[action as usize] = keys;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_default_key_is_valid_and_has_one_action() {
        let keymap = Keymap::default();
        for info in ACTIONS {
            for name in info.default_keys.split(' ') {
                let key: Key = name.parse().unwrap();
                assert_eq!(key.to_string(), name);
                assert_eq!(keymap.action(key), Some(info.action), "{name}");
            }
        }
    }
}
