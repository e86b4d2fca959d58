#[derive(Debug, thiserror::Error)]
pub enum AppError {
    #[error(transparent)]
    Bundle(#[from] argus_bundle::BundleError),
    #[error(transparent)]
    Seal(#[from] argus_run_one::SealError),
}
