use crate::{
    engine::{EngineKind, Vm},
    release::Release,
};

/// One source of VMs in the provisioning chain. An error is a reason, in words for the user.
pub trait HermesProvisioner {
    /// How reports name this source: "the cache".
    fn name(&self) -> &'static str;

    /// What it could give, without downloading a VM or building one.
    fn offers(&self) -> Result<Vec<Offer>, String>;

    fn obtain(&self, offer: &Offer) -> Result<Vm, String>;
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Offer {
    /// `None` for a source tree, which is identified once it is built.
    pub identity: Option<(EngineKind, Release)>,
    /// The user chose this very VM, so it is taken even when it is not the pinned one.
    pub is_chosen: bool,
    /// Tells the offers of one source apart.
    pub key: String,
}
