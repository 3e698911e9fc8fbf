schema: iamready.workload/v1
name: flux
cloud: aws
about: Flux, with sources in ECR, S3 or CodeCommit and secrets under KMS
sources:
  guide: https://github.com/fluxcd/website/blob/6da0f383c3348b92f94ae5a90c4d2b59ec0144e8/content/en/flux/integrations/aws.md
  auth: https://github.com/fluxcd/pkg/blob/e2cfd1a2d1815a81b3e77ef750e6528282ccccd6/auth/aws/provider.go
  artifacts: https://github.com/fluxcd/source-controller/blob/39b711b111fa906c3db0a424e252a5d12e48646d/internal/controller/ocirepository_controller.go
  charts: https://github.com/fluxcd/source-controller/blob/39b711b111fa906c3db0a424e252a5d12e48646d/internal/helm/repository/oci_chart_repository.go
  buckets: https://github.com/fluxcd/source-controller/blob/39b711b111fa906c3db0a424e252a5d12e48646d/docs/spec/v1/buckets.md
  images: https://github.com/fluxcd/image-reflector-controller/tree/debe2aaa3a98ad3ca69e178638402a5a0feec4a6/internal/controller
  sops: https://github.com/getsops/sops/blob/15e36f97a8641769712da76b64aec4ea566be81e/kms/keysource.go
  api: https://github.com/boto/botocore
variables:
  registry: { about: "The account that owns the ECR registry. Default: the cluster's" }
  repository: { about: The name or ARN of an ECR repository of charts or manifests }
  image: { about: The name or ARN of an ECR repository that is scanned }
  bucket: { about: The name of a Bucket source's bucket }
  prefix: { about: How the keys that a Bucket source reads begin }
  bucket-key: { about: The id or ARN of the key that encrypts the bucket }
  git-repository: { about: A CodeCommit repository's name }
  sops-key: { about: The id or ARN of the key that SOPS encrypts with }
features:
  ecr: { about: Charts or manifests are pulled from ECR, default: true }
  version-ranges: { about: "Some version is a range or is left out, so that tags are listed", default: true }
  ecr-public: { about: "Charts or manifests are pulled from ECR Public, with provider: aws" }
  s3: { about: A Bucket source in S3 }
  encrypted-bucket: { about: The bucket is encrypted with a customer managed key }
  codecommit: { about: "A GitRepository in CodeCommit, with provider: aws" }
  image-scans: { about: An ImageRepository in ECR }
  image-digests: { about: An ImagePolicy reflects the digest of an image in ECR }
  public-image-scans: { about: "An ImageRepository in ECR Public, with provider: aws" }
  sops: { about: Secrets are decrypted with SOPS and a KMS key }
unseen:
  - the policies of repositories, buckets and keys in other accounts
sets:
  sign-in:
    - { reason: Sign in to ECR, actions: [ecr:GetAuthorizationToken], source: auth }
  public-sign-in:
    - { reason: Sign in to ECR Public, actions: [ecr-public:GetAuthorizationToken, sts:GetServiceBearerToken], source: api }
identities:
  source-controller:
    about: The role of source-controller's service account, or of the one that the source names, else the nodes' role
    runs_on: eks-pod
    when_any: [ecr, ecr-public, s3, codecommit]
    needs:
      - { use: sign-in, when: [ecr] }
      - { use: public-sign-in, when: [ecr-public] }
      - reason: Pull charts and manifests
        when: [ecr]
        actions: [ecr:BatchGetImage, ecr:GetDownloadUrlForLayer]
        resources: &repository ["arn:${partition}:ecr:${region}:${registry|${account}}:repository/${repository}"]
        source: artifacts
        inferred: true
      # Flux asks the registry for /tags/list, which ECR authorizes as ListImages and not as DescribeImages.
      - reason: Find the newest version in a range
        when: [ecr, version-ranges]
        actions: [ecr:ListImages]
        resources: *repository
        source: charts
        inferred: true
      - reason: List a bucket's manifests
        when: [s3]
        actions: [s3:ListBucket]
        resources: ["arn:${partition}:s3:::${bucket}"]
        source: buckets
      - reason: Read a bucket's manifests
        when: [s3]
        actions: [s3:GetObject]
        resources: ["arn:${partition}:s3:::${bucket}/${prefix|}*"]
        source: buckets
      - reason: Read encrypted manifests
        when: [s3, encrypted-bucket]
        actions: [kms:Decrypt]
        resources: ["arn:${partition}:kms:${region}:${account}:key/${bucket-key}"]
        source: buckets
        inferred: true
      - reason: Clone a repository
        when: [codecommit]
        actions: [codecommit:GitPull]
        resources: ["arn:${partition}:codecommit:${region}:${account}:${git-repository}"]
        source: guide

  image-reflector-controller:
    about: The role of image-reflector-controller's service account, or of the one that the ImageRepository names
    runs_on: eks-pod
    when_any: [image-scans, public-image-scans]
    needs:
      - { use: sign-in, when: [image-scans] }
      - { use: public-sign-in, when: [public-image-scans] }
      - reason: List an image's tags
        when: [image-scans]
        actions: [ecr:ListImages]
        resources: &image ["arn:${partition}:ecr:${region}:${registry|${account}}:repository/${image}"]
        source: images
        inferred: true
      - reason: Read the digest of the chosen tag
        when: [image-scans, image-digests]
        actions: [ecr:BatchGetImage]
        resources: *image
        source: images
        inferred: true

  kustomize-controller:
    about: The role of kustomize-controller's service account, or of the one that the Kustomization's decryption names
    runs_on: eks-pod
    when: [sops]
    needs:
      - reason: Decrypt secrets
        actions: [kms:Decrypt]
        resources: ["arn:${partition}:kms:${region}:${account}:key/${sops-key}"]
        context: { kms:ViaService: null }
        source: sops
