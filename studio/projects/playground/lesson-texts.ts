// What each lesson says, before its cure and after it.

import { messages } from '../../base/i18n.js';
import type { LessonCode } from './lessons.js';

export const lessonTexts = messages<Record<LessonCode, { title: string; failure: string; remedy: string }>>({
  en: {
    learningRate: {
      title: 'Steps too small',
      failure:
        'At a learning rate of 0.00001 the weights barely move. The loss is a flat line, though nothing else is wrong.',
      remedy: 'At 0.1, the same network finds the circle in a few dozen epochs.',
    },
    oscillation: {
      title: 'Steps too large',
      failure:
        'At a learning rate of 3 each step jumps past the valley. The boundary thrashes, and the loss goes up and down.',
      remedy: 'At 0.01 the steps fit the valley, and the loss settles.',
    },
    diverged: {
      title: 'The loss explodes',
      failure:
        'Each step overshoots, which makes the next gradient larger still. Within a few steps the loss is astronomical.',
      remedy: 'At a learning rate of 0.03 each error is smaller than the last, and the hills take shape.',
    },
    overfitting: {
      title: 'Learning by heart',
      failure:
        'There are few points, and some have the wrong label. The network bends around each one: the training loss falls while the test loss rises.',
      remedy: 'Early stopping keeps the weights of the best epoch, from before the network learned the noise.',
    },
    labels: {
      title: 'Nothing to learn',
      failure:
        'The labels no longer belong to their points, as when two columns are sorted apart. No network can beat a guess.',
      remedy: 'With the right labels the same network learns at once. Look at the data before you tune anything.',
    },
    inputScale: {
      title: 'Inputs in the wrong units',
      failure:
        'The inputs are a million times too small, so to the network all points are in the same place. Press Step to see them.',
      remedy: 'The first weights suit inputs that vary by about 1, and now they do.',
    },
    constantOutputs: {
      title: 'Starting from zero',
      failure:
        'Every hidden weight starts at zero. No value gets forward and no gradient gets back, so the squares stay blank.',
      remedy: 'Random first weights give each neuron something of its own to improve.',
    },
    deadUnits: {
      title: 'Dead neurons',
      failure:
        'A relu is off below zero. These weights switch the second layer off for every point, and a neuron that is off passes no gradient.',
      remedy: 'Random first weights keep the neurons alive, and leakyRelu lets some gradient through even below zero.',
    },
    saturatedUnits: {
      title: 'Saturated neurons',
      failure:
        'Huge weights push each tanh to where it is flat. The squares have hard edges, and almost no gradient passes.',
      remedy: 'Small first weights keep tanh on its slope, where a change makes a difference.',
    },
    vanishingGradients: {
      title: 'Vanishing gradients',
      failure:
        'Each sigmoid passes back at most a quarter of the gradient. Press Step, and watch ∂ fade on its way through seven layers.',
      remedy: 'A relu that is on passes the whole gradient, so the first layers learn too.',
    },
  },
  zh: {
    learningRate: {
      title: '步子太小',
      failure: '学习率为 0.00001 时权重几乎不动。其他一切正常，损失却是一条平线。',
      remedy: '学习率为 0.1 时，同一个网络几十轮就能找到圆环。',
    },
    oscillation: {
      title: '步子太大',
      failure: '学习率为 3 时每一步都越过谷底。边界来回跳动，损失忽高忽低。',
      remedy: '学习率为 0.01 时步长合适，损失平稳下降。',
    },
    diverged: {
      title: '损失爆炸',
      failure: '每一步都走过了头，使下一次的梯度更大。几步之内损失就会大得惊人。',
      remedy: '学习率为 0.03 时误差逐步缩小，丘陵渐渐成形。',
    },
    overfitting: {
      title: '死记硬背',
      failure: '点很少，有些标签还是错的。网络迁就每一个点：训练损失下降，测试损失却在上升。',
      remedy: '提前停止会保留最佳一轮的权重，那时网络还没有记住噪声。',
    },
    labels: {
      title: '无规律可学',
      failure: '标签与点不再对应，就像两列数据被分别排序。任何网络都不会比瞎猜更好。',
      remedy: '标签正确后，同一个网络立刻就能学会。调参之前，先检查数据。',
    },
    inputScale: {
      title: '输入的单位不对',
      failure: '输入只有正常值的百万分之一，在网络看来所有点都在同一处。按“单步”可查看这些数值。',
      remedy: '初始权重适合变化幅度约为 1 的输入，现在正是如此。',
    },
    constantOutputs: {
      title: '从零开始',
      failure: '隐藏层的权重全部从零开始。数值传不过去，梯度也传不回来，方块始终一片空白。',
      remedy: '随机的初始权重让每个神经元都有各自的改进方向。',
    },
    deadUnits: {
      title: '死亡的神经元',
      failure: 'relu 在零以下是关闭的。这些权重使第二层对所有点都关闭，而关闭的神经元不传递梯度。',
      remedy: '随机的初始权重让神经元保持活跃，leakyRelu 在零以下也能传递少量梯度。',
    },
    saturatedUnits: {
      title: '饱和的神经元',
      failure: '极大的权重把 tanh 推到平坦区。方块边缘生硬，几乎没有梯度能通过。',
      remedy: '较小的初始权重让 tanh 留在斜坡上，权重的变化才会起作用。',
    },
    vanishingGradients: {
      title: '梯度消失',
      failure: '每个 sigmoid 最多传回四分之一的梯度。按“单步”，看 ∂ 如何在七层之间逐渐消失。',
      remedy: '开启的 relu 会传回全部梯度，因此前几层也能学习。',
    },
  },
});
