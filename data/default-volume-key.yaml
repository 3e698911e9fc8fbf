# Not in the catalog: these needs are added to any identity that makes disks, once the account's default key is read.
schema: iamready.workload/v1
name: default-volume-key
cloud: aws
about: What an account's default key for EBS adds to the calls that make disks
identities:
  launcher:
    about: Whoever launches a machine or makes a volume
    needs:
      - use: eks-volume-key
  scaler:
    about: Whoever has Auto Scaling launch machines
    needs:
      - use: scaling-volume-key
