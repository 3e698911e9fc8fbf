# Clues to the workload behind a denial. A workload needs no entry: its name, its default principals, the API groups
# of its kinds and its needs are all read from the catalog.
#
#   WORKLOAD or WORKLOAD/IDENTITY, where * stands for any text:
#     marks    Text near the denial, in lower case, that points to it.
#     hints    The same, but shared with other workloads.
#     runs     By tool, text that shows that it, and not a person with a plan or template, ran the tool.
#     advice   Said whenever it is the likely one.
#
# A mark or hint may stand anywhere in that text, but one that ends in - only at the start of a word: ack- is not in stack-1.
capa:
  marks: &cluster-api-aws
    - awsmachine
    - awscluster
    - awsmanaged
    - cluster-api-provider-aws
    - aws.cluster.x-k8s.io
    - capa-controller
    # The source of its events, and how the reasons of those for EKS start.
    - "aws-controller "
    - failedcreateeks
tkg-aws:
  marks: [tkg, tanzu]
  hints: *cluster-api-aws
tkg-aws/caller:
  runs: { cloudformation: [tkg-cloud-vmware-com, tanzu] }
  advice: >-
    While the management cluster is being created, its controllers run with this caller's credentials. The caller needs
    the controllers' permissions; a copy of the nodes policy does not have them
capz:
  marks: &cluster-api-azure [azuremachine, azurecluster, azuremanaged, cluster-api-provider-azure]
tkg-azure:
  marks: [tkg, tanzu]
  hints: *cluster-api-azure
ack-*:
  hints: [services.k8s.aws, ackrt, ack.recoverable, ack.terminal, ack-]
eks:
  hints: [eksctl, eks cluster, eks node group, aws_eks_]
eks/caller:
  runs: { cloudformation: [eksctl, "[✖]"] }
eks/nodes:
  hints: [aws-node, ipamd, nodeinstancerole]
aws-load-balancer-controller:
  marks: [elbv2.k8s.aws, '"controller":"ingress"', targetgroupbinding, faileddeploymodel, failedbuildmodel, loadbalancercontroller]
ebs-csi:
  marks: [ebs.csi.aws.com, could not create volume in ec2]
efs-csi:
  marks: [efs.csi.aws.com]
karpenter:
  marks: [ec2nodeclass, nodeclaim, controller.provision, with fleet error]
cluster-autoscaler:
  marks: [aws_manager.go, aws_cloud_provider.go, asg cache]
cert-manager:
  marks: [_acme-challenge]
velero:
  marks: [backupstoragelocation, backup-storage-location, backup store]
openshift-*:
  marks: [openshift, tested creds]
openshift-*/installer:
  marks: [tested creds, failed to fetch cluster, openshift-install]
  runs: { terraform: [failed to fetch cluster, openshift-install] }
aro:
  marks: [redhatopenshift]
aks:
  hints: [managedclusters]
aks/deployer:
  hints: [azurerm_kubernetes_cluster, managedclusters/write]
# The nodes' resource group is worked in by the cluster and its nodes, not by whoever made it.
aks/kubelet:
  hints: [/mc_]
aks/cluster:
  hints: [/mc_]
  marks: [ensure load balancer, service-controller, custom route table, custom private dns, check access result, must be given, disk.csi.azure.com]
aks/ingress:
  marks: [ingress-appgw, ingress-azure, applicationgateways]
aks-aci-connector:
  marks:
    - aci-connector
    - aciconnector
    - virtual-kubelet
    - initializing provider azure
    - looking up subnet
    - microsoft.containerinstance
  advice: >-
    On a cluster with managed identities the connector has its own, aciconnectorlinux-CLUSTER, and a role given to the
    cluster or to a service principal does not reach it. Give this object id Network Contributor on the virtual nodes' subnet
